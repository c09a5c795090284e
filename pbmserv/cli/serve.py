"""`serve`: everything in one process, until SIGTERM."""

import logging
import signal
import threading
from argparse import Namespace
from contextlib import ExitStack

from pbmserv.cli.home import log_to, open_server
from pbmserv.service.daemon import Daemon
from pbmserv.service.mailer import MAILDIR
from pbmserv.service.second_sender import send_until_input_ends
from pbmserv.service.server import Server
from pbmserv.settings import OFF, join_host_port


def serve(arguments: Namespace) -> int:
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    with ExitStack() as stack:
        server = stack.enter_context(open_server(arguments, clock_runs=True))
        if arguments.only_send:
            send_until_input_ends(server, stop)
            return 0
        settings = server.settings
        console = logging.StreamHandler()
        console.setLevel(logging.WARNING)
        log_to(console)
        web_url = _start_web(server, stack)
        daemon = stack.enter_context(Daemon(server, may_start_second_sender=True))
        ways_in = [
            f"{name} on {join_host_port(each.host, each.port)}" for name, each in daemon.listeners.items()
        ]
        if settings.imap.host:
            ways_in.append(f"IMAP at {settings.imap.host}")
        print(f"pbmserv is serving {settings.address} from {server.home}")
        print(f"  mail in:  {', '.join(ways_in) or 'only by `pbmserv deliver`'}")
        print(f"  mail out: {settings.relay.host or f'the Maildir {server.home / MAILDIR}'}")
        print(f"  web page: {web_url}", flush=True)
        stop.wait()
    return 0


def _start_web(server: Server, stack: ExitStack) -> str:
    if server.settings.listen.web == OFF:
        return OFF
    from pbmserv.web.host import WebHost

    return stack.enter_context(WebHost(server)).url
