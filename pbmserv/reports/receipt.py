"""Receipts: what became of a mail's orders."""

from collections.abc import Sequence

from pbmserv.engine.script import has_one_mend_each
from pbmserv.notices import Receipt
from pbmserv.prose.document import Block, Callout, Document, Paragraph, Verbatim, remarks
from pbmserv.prose.words import counted, listed, local_time
from pbmserv.reports.board_mail import BoardMail
from pbmserv.reports.order_lists import echo, refusals, waiting_plans, withdrawn

_EFFECTS = {
    "older": (
        "This mail was written before your last orders, so those still stand, and it does not. "
        "If you want its orders after all, send them again in answer to this."
    ),
    "nothing": "Your earlier orders, if any, still stand.",
    "replaced": "Your orders are in. They replace any that you sent before.",
    "mended": "Your orders are mended. Those that you did not change still stand.",
    "added": "Your orders are added to the earlier ones, and all of them count.",
    "readiness": "That is noted. Your earlier orders, if any, still stand.",
    "planned": "That is noted for later. Your mail had no order for turn {}, which is the one now open.",
    "undone": "Your last mail is undone. Your orders are as they were before it.",
    "ran": "Your orders are done.",
}
_BARS = "A line that begins with a bar is never read. If you meant it as an order, send it without the bar."


class ReceiptMail(BoardMail):
    def receipt(self, notice: Receipt) -> tuple[str, Document]:
        headline, lead = self._verdict(notice)
        is_alarming = bool(notice.refused or notice.refused_ahead) or notice.effect in ("nothing", "older")
        return f"Turn {self._turn}: {headline}", self._document(
            Callout(lead, alarm=is_alarming),
            *self._withdrawn(notice),
            *remarks(notice.remarks),
            *refusals(self._words.refusals_heading, notice.refused),
            *_offer(notice),
            *_refusals_ahead(notice),
            *_set_aside(notice.set_aside),
            *self._narrator.receipt(self._view, self._facts.names, advises=not notice.turn_ran),
            *waiting_plans(notice.plans),
            *echo(self._words.ignored_heading, notice.ignored),
            *self._what_else(notice),
            *[Paragraph(_BARS)] * any(line.startswith("|") for line in notice.ignored),
            Paragraph(self._what_next(notice)),
        )

    def _verdict(self, notice: Receipt) -> tuple[str, str]:
        """What became of the orders: for the subject, and for the top of the mail."""
        one, many = self._words.refused
        count = len(notice.refused) + sum(map(len, notice.refused_ahead.values()))
        refused = counted(count, f"line {one}", f"lines {many}")
        if notice.effect == "older":
            return "mail out of order", _EFFECTS["older"]
        if notice.effect != "nothing":
            done = _EFFECTS[notice.effect].format(self._turn)
            return (refused, f"{done} But {refused}.") if count else ("orders received", done)
        kept = _EFFECTS["nothing"] if self._view.progress.simultaneous else self._words.nothing_ran
        if count:
            return "no order accepted", f"{self._words.none_accepted} {refused}. {kept}"
        advice = "Type them above the quoted text."
        return "no orders found", f"There were no orders in your mail. {kept} {advice}"

    def _what_else(self, notice: Receipt) -> list[Block]:
        """For a mail that held only words, which nobody but the server has read."""
        if notice.effect != "nothing" or notice.refused or notice.refused_ahead or not notice.ignored:
            return []
        facts = self._facts
        readers = {"open": ['"PRESS name"'], "public": ['"PRESS all"']}.get(facts.press, [])
        readers += ['"PRESS master"'] * bool(facts.master)
        talk = f' To reach a person, put {listed(readers, "or")} above your words and "ENDPRESS" below them.'
        return [
            Paragraph(f"No person has read that. HELP tells what else you can ask.{talk * bool(readers)}")
        ]

    def _withdrawn(self, notice: Receipt) -> list[Block]:
        blocks = withdrawn(notice.withdrawn, self._turn)
        if blocks and not notice.turn_ran:
            blocks.append(Paragraph("If you did not mean that, the word UNDO brings your orders back."))
        return blocks

    def _what_next(self, notice: Receipt) -> str:
        facts = self._facts
        if facts.status == "over":
            return "The game is now over, and the last report comes in a mail of its own."
        if notice.turn_ran:
            return self._words.turn_ran.format(self._turn)
        due = local_time(facts.deadline, self._recipient.zone) if facts.deadline else ""
        sentences = [f"The deadline is {due}." if due else "The board is paused."]
        if others := [player for player in facts.waiting if player != self._view.seat]:
            too = ", and for you" * (self._view.seat in facts.waiting)
            sentences.append(f"The turn is waiting for {self._named(others)}{too}.")
        elif due and not facts.waiting:
            sentences = ["Everyone is ready, so the turn runs in a moment."]
        if notice.answer_mends:
            sentences.append("Answer this mail with only the lines to mend: the others stay.")
        return " ".join(sentences)


def _offer(notice: Receipt) -> list[Block]:
    if notice.refused_ahead or notice.turn_ran or not has_one_mend_each(notice.refused):
        return []
    how = "If you meant this, answer with the one word YES. Your other lines count too."
    return [Paragraph(how), Verbatim([line.mends[0] for line in notice.refused])]


def _refusals_ahead(notice: Receipt) -> list[Block]:
    ahead = notice.refused_ahead
    blocks = [block for turn, lines in ahead.items() for block in refusals(f"Refused, of turn {turn}", lines)]
    if ahead:
        headings = listed((f'"Turn {turn}:"' for turn in ahead), "or")
        where = "In answer to the newest report, write ALSO, and below it" if notice.turn_ran else "Write"
        blocks.append(Paragraph(f"{where} {headings} and then the mended lines."))
    return blocks


def _set_aside(lines: Sequence[str]) -> list[Block]:
    advice = Paragraph("If you meant those as orders, send them again at the top of a mail.")
    return [*echo("Not read, because they stand in a quote or signature", lines), advice] if lines else []
