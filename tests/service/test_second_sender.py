"""While mail streams in, `serve` has a second process send, and loses nothing if either is killed."""

import os
import re
import signal
from collections import Counter
from pathlib import Path

import pytest

from tests.servers.system import wait_until
from tests.service.live import hand_in

EAGER = {
    "pbmserv.service.second_sender.STREAM_MAILS": 2,
    "pbmserv.service.second_sender.STREAM_SECONDS": 3600,
    "pbmserv.service.second_sender.QUIET_SECONDS": 3600,
    "pbmserv.service.second_sender.CORES": 2,
}


def senders(live):
    return [int(pid) for pid in re.findall(r"\[(\d+)\] INFO outbox .* sent", log_of(live))]


def log_of(live):
    return (live.home / "pbmserv.log").read_text()


def order(live, serve):
    raw = live.write_order("ann", "WAIT")
    assert hand_in(serve, raw, to=live.latest("ann")["Reply-To"]) == 250
    assert live.await_answer(raw).kind == "receipt"
    wait_until(lambda: not live.queued(), "it to be recorded")


def second_sender(live, serve):
    """Stream mail in until another process sends an answer."""
    wait_until(lambda: order(live, serve) or senders(live)[-1] != senders(live)[0], "a second sender")
    return senders(live)[-1]


def is_gone(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except OSError:
        return True


@pytest.fixture
def live(make_live):
    site = make_live(limits={"mails_per_hour": 10_000})
    site.start("ann bob")
    return site


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_it_ends_with_the_server(live, stop):
    serve = live.serve(patches=EAGER)
    second = second_sender(live, serve)
    assert serve.stop(stop).err == ""
    wait_until(lambda: is_gone(second), "the second sender to end")
    assert set(Counter(mail["Message-ID"] for mail in live.sent).values()) == {1}


def test_receipts_keep_their_order_while_a_slow_relay_changes_hands(live, smtp_sink):
    smtp_sink.delays["ann@example.org"] = 0.04
    serve, asked = live.serve(patches=EAGER), []
    to = live.latest("ann")["Reply-To"]

    def streams_on():
        for _ in range(5):
            asked.append(raw := live.write_order("ann", "WAIT"))
            assert hand_in(serve, raw, to=to) == 250
        return len(set(senders(live))) == 2

    wait_until(streams_on, "a second sender")
    smtp_sink.delays.clear()
    wait_until(lambda: not live.queued(), "all to leave")
    left = [int(number) for number in re.findall(r"outbox (\d+) .* sent", log_of(live))]
    assert left == sorted(left) and len(left) == len(asked)


def test_the_server_sends_again_if_it_is_killed(live):
    serve = live.serve(patches=EAGER)
    os.kill(second_sender(live, serve), signal.SIGKILL)
    order(live, serve)
    assert senders(live)[-1] == senders(live)[0] and log_of(live).count("a second process") == 1


def test_it_ends_once_the_stream_has(live):
    serve = live.serve(patches=EAGER | {"pbmserv.service.second_sender.QUIET_SECONDS": 0.7})
    second = second_sender(live, serve)
    wait_until(lambda: is_gone(second), "the second sender to end")
    order(live, serve)
    assert senders(live)[-1] == senders(live)[0]
