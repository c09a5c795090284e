"""The soak test runs outside CI, and its players must not miss a report that asks them for orders."""

import random
from datetime import UTC, datetime

from benchmarks.soak.ledger import Ledger
from benchmarks.soak.letters import Letter
from benchmarks.soak.players import Players

REPORT = b"""Subject: [risk 7] Turn 2: place 3 armies, then play your turn
X-PBM-Kind: report
X-PBM-Board: 7
X-PBM-Turn: 2

Classic Risk: board 7, turn 2

| Place 3 armies, then play your turn by Mon 5 May 2025, 18:02 UTC. Just
| answer this mail.

This board: 2 days a turn.
"""


def ledger_after(raw):
    ledger = Ledger(datetime(2025, 5, 3, tzinfo=UTC))
    Players(random.Random(1), ledger, None, ledger.now).read(Letter(raw, "ann@example.org"))
    return ledger


def test_a_player_reads_a_request_for_orders_that_stands_behind_a_bar():
    ledger = ledger_after(REPORT)
    assert (list(ledger.boards[7].turns), ledger.findings) == ([(2, "ann")], [])


def test_a_report_that_he_cannot_make_out_is_not_taken_for_one_that_never_came():
    [(kind, text)] = ledger_after(REPORT.replace(b"Place 3", b"Put 3")).findings
    assert kind == "other" and "cannot tell what to do" in text
