import logging
import random
import re
import smtplib
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from aiosmtpd.smtp import SMTP

from pbmserv.errors import PbmservError, TryAgainError
from pbmserv.mail.incoming.incoming_mail import Envelope
from pbmserv.mail.limits import MAX_MAIL_BYTES
from pbmserv.mail.transport.listener import _PLAIN_PATH, MAX_RECIPIENTS, Listener, _SmtpSession
from pbmserv.mail.transport.shifts import MOST_JOBS_AT_ONCE
from tests.mail.transport.samples import ANN, SENDER, mail
from tests.servers.system import HOST, wait_until

TAGGED = "games+token@example.org"


class Intake:
    """Keeps each mail. One that says `slow` waits for `release`, and `fault` is raised if set."""

    def __init__(self):
        self.mails, self.begun = [], []
        self.fault = None
        self.busy = threading.Event()
        self.release = threading.Event()

    def __call__(self, raw, envelope):
        if self.fault:
            raise self.fault
        if b"slow" in raw:
            self.begun.append(raw)
            self.busy.set()
            assert self.release.wait(30)
        self.mails.append((raw, envelope))


@pytest.fixture
def intake():
    return Intake()


@pytest.fixture
def cleanup():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def listen(intake, cleanup):
    def start(address=f"{HOST}:0", lmtp=False, accepts=lambda recipient: recipient.startswith("games")):
        listener = Listener(address, lmtp, accepts, intake)
        listener.start()
        cleanup.callback(listener.stop)
        return listener

    return start


@pytest.fixture
def connect(cleanup):
    def open_client(listener, kind=smtplib.SMTP):
        client = kind(listener.host, listener.port, "client.test", timeout=30)
        cleanup.callback(client.close)
        client.ehlo()
        return client

    return open_client


def send_without_announcing_size(client, raw, recipients=(SENDER,)):
    client.mail(ANN)
    for recipient in recipients:
        client.rcpt(recipient)
    return client.data(raw)[0]


@pytest.mark.parametrize(
    "raw",
    [
        mail(),
        mail("x" * 300_000),
        mail(".\r\n..\r\n.a\r\nThe end."),
        b".first\r\n",
        mail("é\0") + b"\xff\r\n",
        b"Subject: bare line feeds\n\n.\n.a\nMAIL FROM:<x@example.org>\r\n",
    ],
    ids=["plain", "long line", "dots", "dot first", "8-bit", "bare LF"],
)
def test_a_mail_arrives_byte_for_byte(listen, connect, intake, raw):
    client = connect(listen())
    for _ in range(2):
        client.sendmail(ANN, [SENDER, TAGGED], raw)
    assert intake.mails == [(raw, Envelope(ANN, (SENDER, TAGGED)))] * 2


@pytest.mark.parametrize(
    ("pieces", "raw"),
    [
        ([b".\r\n"], b""),
        ([bytes([byte]) for byte in b"a.\r\n..\r\n.\r\n"], b"a.\r\n.\r\n"),
        ([b"a\n.\r\nb\r\n.\nc\r\n.\r\n"], b"a\n.\r\nb\r\n.\nc\r\n"),
    ],
    ids=["empty", "byte by byte", "false ends"],
)
def test_only_a_lone_dot_between_crlfs_ends_a_mail(listen, connect, intake, pieces, raw):
    client = connect(listen())
    client.mail(ANN)
    client.rcpt(SENDER)
    assert client.docmd("DATA")[0] == 354
    for piece in pieces:
        client.send(piece)
    assert client.getreply()[0] == 250
    assert intake.mails[0][0] == raw


def test_half_a_mail_is_not_handled(listen, connect, intake):
    listener = listen()
    client = connect(listener)
    client.mail(ANN)
    client.rcpt(SENDER)
    client.docmd("DATA")
    client.send(mail())
    client.close()
    listener.stop()
    assert intake.mails == []


def test_the_null_sender_is_empty(listen, connect, intake):
    connect(listen()).sendmail("", [SENDER], mail())
    assert intake.mails[0][1].sender == ""


def test_other_recipients_are_refused(listen, connect, intake):
    client = connect(listen())
    assert send_without_announcing_size(client, mail(), [ANN, SENDER]) == 250
    assert intake.mails[0][1].recipients == (SENDER,)
    client.mail(ANN)
    assert (client.rcpt(ANN)[0], client.docmd("DATA")[0]) == (550, 503)
    assert [client.rcpt(SENDER)[0] for _ in range(MAX_RECIPIENTS + 1)][-2:] == [250, 452]


@pytest.mark.parametrize("fault", [ValueError("hunter2"), ConnectionResetError(), TryAgainError("disk full")])
def test_a_fault_means_come_again_and_tells_nothing(listen, connect, intake, caplog, fault):
    client = connect(listen())
    intake.fault = fault
    with pytest.raises(smtplib.SMTPDataError) as caught:
        client.sendmail(ANN, [SENDER], mail())
    assert caught.value.args == (451, b"4.3.0 The mail could not be stored; please try again later")
    assert "a mail was put off" in caplog.text
    assert "hunter2" not in caplog.text
    intake.fault = None
    client.sendmail(ANN, [SENDER], mail())
    assert len(intake.mails) == 1


def test_a_fault_in_the_recipient_check_means_come_again(listen, connect):
    client = connect(listen(accepts=lambda recipient: 1 / 0))
    client.mail(ANN)
    assert client.rcpt(SENDER)[0] == 451


def test_lmtp_answers_for_each_recipient_but_handles_once(listen, connect, intake):
    client = connect(listen(lmtp=True), smtplib.LMTP)
    for intake.fault, code in ((None, 250), (OSError(), 451)):
        first = send_without_announcing_size(client, mail(), [SENDER, ANN, TAGGED])
        assert (first, client.getreply()[0], client.noop()) == (code, code, (250, b"2.0.0 OK"))
    assert len(intake.mails) == 1


def test_the_size_limit_is_exact_and_the_connection_goes_on(listen, connect, intake):
    client = connect(listen())
    assert client.mail(ANN, [f"SIZE={MAX_MAIL_BYTES + 1}"])[0] == 552
    for size, code in ((MAX_MAIL_BYTES * 3 // 2, 552), (MAX_MAIL_BYTES + 1, 552), (MAX_MAIL_BYTES, 250)):
        client.mail(ANN)
        client.rcpt(SENDER)
        client.docmd("DATA")
        client.send(b".." + b"x" * (size - 3) + b"\r\n.\r\n")
        assert client.getreply()[0] == code
    assert [len(raw) for raw, _ in intake.mails] == [MAX_MAIL_BYTES]


def test_a_slow_mail_is_answered_last_and_stop_waits_for_it(listen, connect, intake):
    listener = listen()
    quick, late = connect(listener), connect(listener)
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(send_without_announcing_size, connect(listener), mail("slow"))
        assert intake.busy.wait(30)
        assert send_without_announcing_size(quick, mail()) == 250
        stopping = pool.submit(listener.stop)
        wait_until(lambda: send_without_announcing_size(late, mail()) == 451, "the listener to close")
        assert not slow.done()
        assert not stopping.done()
        intake.release.set()
        assert slow.result() == 250
        stopping.result()
    assert quick.getreply()[0] == 421
    assert listen(f"{HOST}:{listener.port}").port == listener.port


def test_more_slow_mails_than_threads_all_get_their_turn_and_callers_are_still_greeted(
    listen, connect, intake
):
    listener, count = listen(), MOST_JOBS_AT_ONCE + 2
    clients = [connect(listener) for _ in range(count)]
    with ThreadPoolExecutor(count) as pool:
        slow = [pool.submit(send_without_announcing_size, client, mail("slow")) for client in clients]
        wait_until(lambda: len(intake.begun) == MOST_JOBS_AT_ONCE, "every thread to be busy")
        assert connect(listener).noop()[0] == 250
        assert len(intake.begun) == MOST_JOBS_AT_ONCE
        intake.release.set()
        assert [each.result() for each in slow] == [250] * count
    assert len(intake.mails) == count


def test_a_plain_address_is_read_as_aiosmtpd_reads_it():
    dice, session = random.Random(1), _SmtpSession.__new__(_SmtpSession)
    words = ["ann", "B-1", "a+b=c_d", "a.b", "", ".", "=?utf-8?q?a?=", "é", '"a b"', "(c)", " ", "@", "[::1]"]
    endings = [
        "",
        " ",
        " SIZE=5",
        "  BODY=8BITMIME SIZE=5",
        " (c) SIZE=5",
        "  (c)",
        "\tSIZE=5",
        " \tX",
        "x",
        ">",
    ]
    for _ in range(1500):
        local, domain = ("".join(dice.choices(words[: dice.choice((4, 99))], k=2)) for _ in range(2))
        path = f"<{local}@{domain}>{dice.choice(endings)}"
        if _PLAIN_PATH.match(path):
            assert session._getaddr(path) == SMTP._getaddr(session, path), path
    assert _PLAIN_PATH.match("<games+pb2a@example.net> SIZE=5")


def test_a_port_in_use_is_one_line(listen):
    port = listen().port
    threads = threading.active_count()
    with pytest.raises(
        PbmservError, match=rf"^cannot listen on {HOST}:{port}: the port is in use.*listen.lmtp$"
    ):
        listen(f"{HOST}:{port}", lmtp=True)
    assert threading.active_count() <= threads


def test_ipv6_is_served_or_its_absence_is_told(listen, connect):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        with pytest.raises(PbmservError, match=r"cannot listen on \[::1\]:0: .* change listen\.smtp"):
            listen("[::1]:0")
    else:
        assert send_without_announcing_size(connect(listen("[::1]:0")), mail()) == 250


def test_no_dns_is_asked_and_no_command_or_mail_is_logged(listen, connect, intake, caplog, monkeypatch):
    monkeypatch.delattr(socket, "getfqdn")
    monkeypatch.delattr(socket, "gethostbyaddr")
    caplog.set_level(logging.DEBUG)
    client = connect(listen())
    client.docmd("HUNTER2")
    client.sendmail(ANN, ["games+hunter2@example.org"], mail("hunter2"))
    assert len(intake.mails) == 1
    assert "hunter2" not in caplog.text.lower()


@pytest.mark.parametrize("kind", [smtplib.SMTP, smtplib.LMTP])
def test_commands_may_be_pipelined_and_each_reply_has_an_enhanced_code(listen, connect, intake, kind):
    client = connect(listen(lmtp=kind is smtplib.LMTP), kind)
    assert (
        client.has_extn("pipelining") and client.has_extn("enhancedstatuscodes") and client.has_extn("help")
    )
    opening = f"MAIL FROM:<{ANN}>\r\nRCPT TO:<{ANN}>\r\nRCPT TO:<{SENDER}>\r\nDATA\r\n".encode()
    slips = b"DATA\r\nRCPT TO:<a@b>\r\nMAIL\r\nMAIL FROM:<a@b> X=1\r\nWHAT\r\nVRFY a\r\nRSET\r\nQUIT\r\n"
    replies = []
    for group, count in (
        (opening, 4),
        (mail("one") + b".\r\n" + opening, 5),
        (mail("two") + b".\r\n" + slips, 9),
    ):
        client.send(group)
        replies += [client.getreply() for _ in range(count)]
    codes = [*[250, 550, 250, 354, 250] * 2, 503, 503, 501, 555, 500, 252, 250, 221]
    assert [code for code, _ in replies] == codes
    for code, text in replies:
        assert bool(re.match(rb"%d\.\d\.\d [A-Z]" % (code // 100), text)) == (code != 354), text
    assert [raw for raw, _ in intake.mails] == [mail("one"), mail("two")]


def test_the_answer_to_helo_is_the_bare_host_name(listen, connect):
    client = connect(listen())
    assert client.helo() == (250, socket.gethostname().encode())
    assert send_without_announcing_size(client, mail()) == 250


def test_a_mail_whose_sender_hangs_up_is_still_handled_and_blocks_no_other(listen, connect, intake, caplog):
    listener = listen()
    impatient = connect(listener)
    impatient.mail(ANN)
    impatient.rcpt(SENDER)
    assert impatient.docmd("DATA")[0] == 354
    impatient.send(b"Subject: slow\r\n\r\n.\r\n")
    assert intake.busy.wait(30)
    impatient.close()
    assert send_without_announcing_size(connect(listener), mail()) == 250
    intake.release.set()
    listener.stop()
    assert [b"slow" in raw for raw, _ in intake.mails] == [False, True]
    assert not [record for record in caplog.records if record.levelno >= logging.ERROR]
