"""What a game master can do. Each action is logged and announced, and returns what to tell him."""

from datetime import timedelta
from typing import Any

from pbmserv.club import press
from pbmserv.club.boards import (
    attendance,
    bots,
    deadlines,
    endings,
    insiders,
    log,
    orders,
    plans,
    seating,
    sides,
    terms,
    turns,
)
from pbmserv.club.boards.announcements import encode_view, send_reports
from pbmserv.club.boards.match import Match
from pbmserv.club.boards.settings import TURN_LENGTH_SETTINGS
from pbmserv.club.context import PlayError
from pbmserv.club.master.authority import Master, Unrates
from pbmserv.club.post import OutgoingMail, post
from pbmserv.engine.dice import Dice
from pbmserv.engine.options import OptionValue, RulesError
from pbmserv.engine.view import PlayerId
from pbmserv.notices import Report, note
from pbmserv.prose.document import Paragraph
from pbmserv.prose.durations import LONGEST, spell_duration
from pbmserv.prose.words import armies, listed
from pbmserv.store.tables import Account, Seat

_AS_A_LOSS = ". For a master who plays, that counts as a loss"


class TellingRefusalError(PlayError):
    """An edit was refused for a reason that the fog hides. The caller must `disclose_refusal`."""


def move_deadline(master: Master, delay: timedelta) -> str:
    match = master.running_match
    if not timedelta() < deadlines.time_left(match) + delay <= timedelta(seconds=LONGEST):
        raise PlayError('A deadline must be in the coming year. To run the turn now, use "process".')
    if not delay:
        raise PlayError("That is the deadline already.")
    if delay > timedelta() and master.rated_seats:
        _require_delay_left(match, delay)
        match.board.seconds_delayed += int(delay.total_seconds())
    deadlines.postpone(match, delay)
    direction, unrates = ("later", Unrates.NEVER) if delay > timedelta() else ("earlier", Unrates.IF_SEATED)
    length = spell_duration(int(abs(delay).total_seconds()))
    action = master.record(f"made the deadline {length} {direction}", unrates)
    return master.announce("The deadline has moved", action)


def pause(master: Master) -> str:
    match = master.running_match
    if match.board.status == "paused":
        raise PlayError('The board is already paused. "resume" starts it again.')
    did = "paused the board. No turn runs until it resumes"
    if is_limited := bool(master.rated_seats):
        did += f", in {_require_delay_left(match, timedelta(minutes=1))} at the latest"
    deadlines.pause(match, by_player=is_limited)
    return master.announce("The board is paused", master.record(did, Unrates.NEVER))


def _require_delay_left(match: Match, wanted: timedelta) -> str:
    """How long a master who plays may still hold up the game, in words. Raises PlayError if too little."""
    left = deadlines.delay_left(match)
    in_words = spell_duration(int(left.total_seconds())) if left >= timedelta(minutes=1) else "no time"
    if wanted > left:
        raise PlayError(
            f"A master who plays may hold up a rated game for {deadlines.MOST_DELAY_BY_A_PLAYER.days} days in"
            f" all, and you have {in_words} left. A master with no seat, or a site admin, can allow more."
        )
    return in_words


def resume(master: Master) -> str:
    match = master.match_with_people
    if match.board.status != "paused":
        raise PlayError("The board is not paused.")
    action = master.record("resumed the board", Unrates.NEVER)
    deadlines.resume(match)
    turns.run_if_ready(match)
    return master.announce("The board has resumed", action)


def process(master: Master, turn: int | None) -> str:
    match = master.match_with_people
    if turn is not None and turn != match.board.turn:
        raise PlayError(f"Turn {match.board.turn} is open, not turn {turn}, so nothing was run.")
    action = master.record(f"ran turn {match.board.turn} with the orders that stood", Unrates.IF_SEATED)
    turns.run_now(match, at_deadline=False)
    return master.announce("The master ran the turn", action)


def rollback(master: Master) -> str:
    match = master.match_with_people
    turn, state = _previous_turn(match)
    did = f"rolled the board back to the start of turn {turn}. All orders since then must be sent again"
    if match.game.turns_ahead:
        did += ", and so must any that were sent ahead"
    action = master.record(did, Unrates.ALWAYS)
    stamp = match.stamp()
    match.record(log.Rollback(*stamp, turn, match.save(state)))
    turns.note_eliminations(match)
    plans.drop(*match.board.seats)
    news = [f"Turn {turn} is open again. Answer this report, not an earlier one."]
    if restored := attendance.forgive_since(match, turn):
        news.append(f"The bot no longer plays for {listed(map(match.name_of, restored))}.")
    turns.open_and_run(match, news)
    return master.announce("The board is rolled back", action)


def _previous_turn(match: Match) -> tuple[int, Any]:
    """The last turn that a person played, and its start. Bots would at once play a later one again."""
    for turn in range(match.board.turn - 1, 0, -1):
        if stored := log.starting_position(match.context.session, match.board, turn):
            state = match.load(stored)
            was_missed = any(entry.turn == turn for entry in attendance.missed_since(match, turn))
            if was_missed or match.people_among(match.rules.progress(state).acting):
                return turn, state
    raise PlayError("There is no earlier turn to go back to.")


def replace(master: Master, seat: Seat, newcomer: Account) -> str:
    match = master.running_match
    if seat.colour not in match.progress.alive:
        raise PlayError("That seat is out of the game.")
    is_returning = seat.vacancy and seat.account is newcomer
    if not is_returning and insiders.is_insider(match, newcomer, apart_from=seat):
        raise PlayError("That player, or someone who shares his address, has had a part in this board.")
    relieved, receiver = seat.person, "another player" if match.hides_names else newcomer.name
    did = f"gave the seat of {match.name_of(seat)} to {receiver}"
    unrates = Unrates.NEVER if seat.vacancy else Unrates.IF_SEATED
    # First, since a master who takes the seat for himself then has one.
    seating.hand_over(match, seat, newcomer)
    action = master.record(did, unrates)
    if relieved:
        farewell = note("You are replaced", action.news, f"You no longer play at {match.title}.")
        post(match.context, OutgoingMail(farewell, "notice", relieved, match.board))
    return master.announce("A seat has changed hands", action)


def eject(master: Master, name: str) -> str:
    match = master.match
    match.require_unfinished()
    seat = match.seat_called(name)
    is_open = match.board.status == "open"
    if not is_open and seat not in match.people_among(match.progress.alive):
        raise PlayError("No person is playing that seat.")
    action = master.describe(f"ejected {match.name_of(seat)}", Unrates.IF_SEATED)
    if is_open:
        farewell = note("You are ejected", action.news)
        post(match.context, OutgoingMail(farewell, "notice", seat.account, match.board))
        seating.leave_open_table(match, seat, action.news)
    else:
        seating.give_to_bots(match, [seat], "ejected", action.news, master.unless_seated)
    return action.answer


def disclose_ban(admin: Master) -> None:
    """Unrate a board, and say so, where an admin bans his own opponent, since that ejects him."""
    if admin.has_seat and admin.match.board.rated:
        admin.announce("A player is banned", admin.record("banned a player of this board", Unrates.IF_SEATED))


def edit(master: Master, territory: str, owner: PlayerId | None, count: int) -> str:
    """Set what a territory holds. The caller follows the last of a mail's edits with `report_edits`."""
    match = master.match_with_people
    if not (owner and count):
        owner, count = None, 0
    before = match.state
    try:
        state = match.rules.edit(before, territory, owner, count)
    except RulesError as error:
        is_telling = match.is_in_fog and owner in (None, *match.progress.alive)
        raise (TellingRefusalError if is_telling else PlayError).from_clause(error) from error
    match.record(log.Edit(*match.stamp(), territory, owner, count))
    match.save(state)
    for seat in match.people_among(match.progress.waiting):
        seat.ready_after_seconds = None
    holding = f"{armies(count)} of {match.names.get(owner, 'no player')}" if owner else "no armies"
    did = f"edited {territory} to hold {holding}"
    if not match.is_in_fog:
        return master.announce("The board is edited", master.record(did, Unrates.ALWAYS))
    details = {}
    for seat in match.people:
        if territory in match.view(seat).board:
            details[seat.colour] = f"You can see the change: {territory} now holds {holding}."
        elif territory in match.view_of(before, seat).board:
            details[seat.colour] = f"The change was to {territory}."
    vague = "edited one territory"
    answer = master.announce("The board is edited", master.record(vague, Unrates.ALWAYS), details)
    return answer.replace(vague, did)


def disclose_refusal(master: Master) -> str:
    """So that no master can probe the fog in secret with edits that he expects to fail."""
    did = "tried an edit that the rules refused, for a reason that the fog hides"
    action = master.record(did, Unrates.IF_SEATED)
    master.announce("An edit was refused", action)
    return "That tells you something that the fog hides, so the table has been told that an edit was refused."


def report_edits(match: Match) -> None:
    send_reports(match, ["The master has edited the board. Check that your orders still do what you want."])


def change_settings(master: Master, values: dict[str, OptionValue], typed: str) -> str:
    match = master.match
    match.require_unfinished()
    if values.get("anonymous", match.settings.anonymous) != match.settings.anonymous:
        raise PlayError("Whether a board is anonymous is fixed when it is made.")
    if values.get("unrated") is False and not match.board.rated:
        raise PlayError("A board that is unrated stays so.")
    changes_length = not values.keys().isdisjoint(TURN_LENGTH_SETTINGS)
    if changes_length and match.board.state and match.progress.seconds_allowed:
        raise PlayError('This game\'s own clock fixes the length of a turn. "deadline" moves one deadline.')
    did = f"changed the settings: {typed}"
    if changes_length and match.board.state:
        did += ". The open turn keeps its deadline"
    action = master.record(did, Unrates.ALWAYS if values.get("private") else Unrates.IF_SEATED)
    terms.apply_settings(match, values)
    return master.announce("The settings have changed", action)


def say(master: Master, text: str) -> str:
    action = master.record("made an announcement", Unrates.NEVER, press.quoted(text))
    return master.announce("An announcement", action)


def declare_draw(master: Master) -> str:
    match = master.match_with_people
    conceding = _conceding(master)
    action = master.record("declared a draw" + _AS_A_LOSS * bool(conceding), Unrates.IF_SEATED)
    endings.finish(match, sides.sharing_a_draw(match), "The master ended the game.", conceding=conceding)
    return master.announce("The game is drawn", action)


def terminate(master: Master) -> str:
    master.match.require_unfinished()
    conceding = _conceding(master)
    did = "ended the game with no winner" + _AS_A_LOSS * bool(conceding)
    action = master.record(did, Unrates.NEVER if conceding else Unrates.ALWAYS)
    endings.finish(master.match, (), "The master ended the game.", conceding=conceding)
    return master.announce("The game is ended", action)


def _conceding(master: Master) -> list[Seat]:
    """The seats that he gives up by ending the game. In turn 1 anyone may decline it."""
    return master.rated_seats if master.match.board.turn > 1 else []


def predict(master: Master) -> Report:
    match, turn = master.running_match, master.match.board.turn
    if master.has_seat:
        raise PlayError("A prediction shows everyone's orders, so it is only for a master with no seat.")
    if match.is_in_fog:
        raise PlayError("This board is in fog, and a prediction would show what that hides.")
    insiders.add(match, master.account, insiders.EVERY_SEAT)
    action = master.record(f"saw a prediction of turn {turn}", Unrates.ALWAYS)
    master.announce("The master saw a prediction", action)
    view = match.view_of(_predicted_state(match), None)
    preface = Paragraph(f"If turn {turn} ran now, this would come of it. The board has not changed.")
    headline = f"as it would be if turn {turn} ran now"
    return Report(match.facts(), encode_view(view), (preface,), headline, hypothetical=True)


def _predicted_state(match: Match) -> Any:
    """The state if the turn ran now, by dice that owe nothing to the seed, so the real ones stay unknown."""
    state, dice, now = match.state, Dice(f"prediction {match.board.log_length}"), match.context.now
    for seat in match.board.seats:
        if not seat.is_human and seat.colour in match.progress.waiting:
            script = orders.script_of(bots.orders_of(match, seat, dice))
            state = match.rules.submit(state, seat.colour, script, dice, now, mends=False).state
    return match.rules.close(state, dice, now)
