"""Hands a person's or a bot's orders to the rules, and logs them."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from msgspec.structs import replace

from pbmserv.club.boards import bots, deadlines, log, plans
from pbmserv.club.boards.match import Match
from pbmserv.club.context import PlayError
from pbmserv.engine.dice import Dice
from pbmserv.engine.game import MOST_SCRIPTS_A_TURN, AnyGame
from pbmserv.engine.notation.deferring import read_apart
from pbmserv.engine.notation.reading import BY_COLOUR
from pbmserv.engine.order_sheet import Sheet, is_word
from pbmserv.engine.rules import Submitted
from pbmserv.engine.script import Line, Refused, Script
from pbmserv.store.tables import Seat

# Stands for all the lines that could not be read: only that there were any matters to the rules.
_UNREADABLE = Refused(0, "", "unreadable", "")
_CLOCKS_DIFFER_BY = timedelta(minutes=2)


def is_timeless(match: Match, script: Script[Any]) -> bool:
    return bool(script.lines) and all(match.rules.is_timeless(line.order) for line in script.lines)


def is_overtaken(match: Match, seat: Seat, written_at: datetime) -> bool:
    """Whether the orders that stand were written after this mail, which came late."""
    kept = seat.orders_written_at
    return match.progress.simultaneous and kept is not None and is_older(match, written_at, kept)


def is_older(match: Match, written_at: datetime, kept: datetime) -> bool:
    """Whether a mail was written before orders that are kept.

    If those are from the future, the clock has gone back, and only a mail from there too can be compared.
    """
    now = match.context.now
    return written_at < kept and (kept <= now or written_at > now + _CLOCKS_DIFFER_BY)


def require_playing(match: Match, seat: Seat) -> None:
    match.require_running()
    if seat.colour not in match.progress.alive:
        raise PlayError(f"You are out of the game at board {match.board.id}, and have nothing to order.")


def settled(match: Match, seat: Seat, script: Script[Any], mends: bool) -> Script[Any]:
    """The script with its English settled by the seat's own view, so that only orders are logged."""
    standing = match.rules.standing_orders(match.state, seat.colour)
    return match.game.notation.settle(script, lambda: match.view(seat), standing, mends)


def give(match: Match, seat: Seat, script: Script[Any], written_at: datetime, mends: bool) -> Submitted[Any]:
    """Hand a person's orders to the rules, and note on his seat that he has played. Raises PlayError."""
    if match.board.status == "paused" and not (match.progress.simultaneous or is_timeless(match, script)):
        raise PlayError("The board is paused, so nothing was run. Send your orders again once it resumes.")
    submitted = _submit(match, seat, script, mends)
    refused = {refusal.number for refusal in submitted.refused}
    is_accepted = submitted.effect != "nothing" and any(line.number not in refused for line in script.lines)
    seat.has_agreed |= is_accepted and seat.account_id == seat.starter_id
    if submitted.effect != "nothing" and not is_timeless(match, script):
        # Only playing the turn keeps a seat: an away note or a STANDING order leaves the table waiting.
        seat.turns_missed_running = seat.seconds_silent = 0
        seat.sent_orders = True
        seat.knows_orders |= not submitted.refused and not all(is_word(line.order) for line in script.lines)
    if submitted.effect in ("replaced", "mended"):
        seat.orders_written_at = written_at
    _note_readiness(match, seat)
    return submitted


def give_planned(match: Match, seat: Seat) -> tuple[Refused, ...] | None:
    """Give the orders that waited for this turn. Returns those refused, or None if the seat had no plan."""
    plan = plans.take_due(match, seat)
    if plan is None:
        return None
    script = read_apart(plan.lines, match.game.notation)
    script = replace(script, unreadable=script.unreadable + (_UNREADABLE,) * plan.sheet.had_refusals)
    script = replace(settled(match, seat, script, mends=False), manner="plan")
    refused = give(match, seat, script, plan.written_at, mends=False).refused
    return tuple(line for line in refused if line != _UNREADABLE)


def sheet_of(match: Match, seat: Seat) -> Sheet[str]:
    """What a seat has sent in a simultaneous turn."""
    keeper = match.game.keeper
    return spell_sheet(match.game, keeper.sheet(match.state, seat.colour)) if keeper else Sheet()


def restore(match: Match, seat: Seat, sheet: Sheet[str], written_at: datetime) -> None:
    """Put back a sheet that `sheet_of` gave earlier in this turn."""
    if keeper := match.game.keeper:
        match.record(log.Undo(*match.stamp(), seat.colour, sheet))
        match.save(keeper.with_sheet(match.state, seat.colour, read_sheet(match.game, sheet)))
    seat.sent_orders, seat.orders_written_at = sheet.sent, written_at
    _note_readiness(match, seat)


def spell_sheet(game: AnyGame, sheet: Sheet[Any]) -> Sheet[str]:
    return replace(sheet, orders=tuple(game.notation.spell(order, {}) for order in sheet.orders))


def read_sheet(game: AnyGame, sheet: Sheet[str]) -> Sheet[Any]:
    script = game.notation.read("\n".join(sheet.orders), BY_COLOUR)
    return replace(sheet, orders=tuple(line.order for line in script.lines))


def _note_readiness(match: Match, seat: Seat) -> None:
    if seat.colour in match.progress.waiting:
        seat.ready_after_seconds = None
    elif seat.ready_after_seconds is None:
        seat.ready_after_seconds = deadlines.seconds_run(match)


def let_bots_play(match: Match) -> None:
    """Give the bots' orders. Call it as the turn closes, so that whoever takes a seat finds it unplayed."""
    for seat in match.board.seats:
        if seat.is_human:
            continue
        dice = Dice(f"{match.board.seed} bot {seat.colour} {match.board.opening}")
        for _ in range(MOST_SCRIPTS_A_TURN):
            if seat.colour not in match.progress.waiting:
                break
            script = script_of(bots.orders_of(match, seat, dice))
            if _submit(match, seat, script, mends=False).effect == "nothing":
                break


def script_of(orders: Sequence[Any]) -> Script[Any]:
    return Script(tuple(Line(number, "", order) for number, order in enumerate(orders, 1)))


def as_logged(game: AnyGame, script: Script[Any], entry: log.Orders) -> Script[Any]:
    """A script as the log will replay it. The rules get only this, as they may keep a line in the state."""
    meant = (line.order if entry.corrected else game.former_meaning(line.order) for line in script.lines)
    pairs = enumerate(zip(entry.orders, meant, strict=True), 1)
    lines = tuple(Line(number, text, order) for number, (text, order) in pairs)
    return Script(lines, (_UNREADABLE,) if entry.had_unreadable else (), manner=entry.manner)


def _submit(match: Match, seat: Seat, script: Script[Any], mends: bool) -> Submitted[Any]:
    canonical = tuple(match.game.notation.spell(line.order, {}) for line in script.lines)
    corrected = any(match.game.former_meaning(line.order) != line.order for line in script.lines)
    entry = log.Orders(
        *match.stamp(), seat.colour, canonical, bool(script.unreadable), mends, script.manner, corrected
    )
    logged = as_logged(match.game, script, entry)
    with match.dice() as dice:
        submitted = match.rules.submit(match.state, seat.colour, logged, dice, match.context.now, mends)
    if submitted.effect != "nothing" or submitted.state != match.state:
        match.record(entry)
        match.save(submitted.state)
    if not submitted.refused:
        return submitted
    return replace(submitted, refused=_as_typed(submitted.refused, logged, script))


def _as_typed(refusals: Sequence[Refused], logged: Script[Any], script: Script[Any]) -> tuple[Refused, ...]:
    """The refusals with their lines' numbers and words as typed. An earlier mail's order has neither."""
    typed = {(line.number, line.text): own for line, own in zip(logged.lines, script.lines, strict=True)}
    restored = list(script.unreadable)
    for refusal in refusals:
        if own := typed.get((refusal.number, refusal.text)):
            restored.append(replace(refusal, number=own.number, text=own.text))
        elif refusal != _UNREADABLE:
            restored.append(refusal)
    return tuple(sorted(restored, key=lambda refusal: refusal.number))
