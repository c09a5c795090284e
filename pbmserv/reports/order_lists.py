"""Lists of a seat's lines that reports and receipts share: refused, withdrawn and waiting."""

from collections.abc import Mapping, Sequence

from pbmserv.engine.script import Refused
from pbmserv.prose.document import Block, Heading, Paragraph, Verbatim

MOST_REFUSALS_SHOWN = 50

ByTurn = Mapping[int, Sequence[str]]


def echo(heading: str, lines: Sequence[str]) -> list[Block]:
    return [Heading(heading), Verbatim(lines)] if lines else []


def refusals(heading: str, refused: Sequence[Refused]) -> list[Block]:
    lines = [line for each in refused[:MOST_REFUSALS_SHOWN] for line in (each.text, f"  ^ {each.reason}")]
    if len(refused) > MOST_REFUSALS_SHOWN:
        lines.append(f"... and {len(refused) - MOST_REFUSALS_SHOWN} more")
    return echo(heading, lines)


def withdrawn(orders: ByTurn, open_turn: int) -> list[Block]:
    later = {turn: lines for turn, lines in orders.items() if turn != open_turn}
    return echo("Withdrawn by this mail", [*orders.get(open_turn, ()), *_under_headings(later)])


def waiting_plans(plans: ByTurn) -> list[Block]:
    rule = (
        "Each plan is checked when its turn opens. You are then ready only if it has PASS and all of it fits."
    )
    return [*echo("Waiting for later turns", _under_headings(plans)), Paragraph(rule)] if plans else []


def _under_headings(orders: ByTurn) -> list[str]:
    return [
        line for turn, lines in orders.items() for line in (f"Turn {turn}:", *(f"  {each}" for each in lines))
    ]
