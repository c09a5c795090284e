"""Commands that show a board."""

from collections.abc import Sequence

from pbmserv.club.boards import log
from pbmserv.club.boards.announcements import encode_view, report_for, seat_mail
from pbmserv.club.boards.match import Match, matches_of
from pbmserv.club.context import PlayError
from pbmserv.club.post import OutgoingMail, post
from pbmserv.club.records import publishing
from pbmserv.commands.call import Call
from pbmserv.commands.declaration import command
from pbmserv.commands.handlers import listings
from pbmserv.commands.request import RequestCall, request
from pbmserv.engine.options import spell_options
from pbmserv.notices import Note, Report
from pbmserv.prose.document import Block, Bullets, Callout, Heading, Item, Paragraph, Verbatim
from pbmserv.prose.words import counted, listed
from pbmserv.store.tables import Seat

MOST_TURNS_LISTED = 200
WHO_LEADS = r"who(?:'s| is) (?:winning|leading|ahead|in the lead|on top)|how am I doing|where do I stand"


@command("GAME show BOARD[#TURN]", "The public view of a board, now or as a turn began.", "looking")
def show(call: Call) -> OutgoingMail:
    match = call.visible_match
    if match.board.status == "open":
        free = match.board.seats_wanted - len(match.board.seats)
        seated = listed(map(match.name_of, match.board.seats))
        terms = Bullets(
            [
                Item(term)
                for term in (*spell_options(match.rules.options, match.board.options), *match.facts().terms)
            ]
        )
        return call.answer("Waiting for players", f"Seated: {seated}. Free: {counted(free, 'seat')}.", terms)
    own = f"SHOW turn {call.turn}" if call.turn else "SHOW"
    advice = f'The fog hides much from onlookers. For your own view, answer one of your reports with "{own}".'
    preface = [Callout(advice)] * match.is_in_fog
    if call.turn is None or call.turn == match.board.turn:
        return call.answer_with(report_for(match, None, preface))
    report = _as_it_began(match, None, call.turn, preface)
    return OutgoingMail(report, "info", next(iter(call.senders), None), match.board)


@request(
    "SHOW turn 2",
    "The board as that turn began, as you saw it.",
    r"(?:show|see|send)(?: me)? (?:(?:the |my )?(?:board|map|position|report) (?:at|of|for|in|on|from) )?"
    r"(?:turn #?|#)(?P<turn>[0-9]{1,6})(?: again)?",
    rf"(?:{WHO_LEADS})(?: so far)?",
    applies=lambda asker, wish: bool(
        asker.match and asker.match.board.state and asker.match.admits(asker.account)
    ),
    takes_questions=True,
)
def show_turn(call: RequestCall) -> OutgoingMail:
    match, seat = call.asker.match, call.asker.seat
    assert match is not None
    turn = int(call.wish["turn"] or match.board.turn)
    if turn == match.board.turn:
        return call.asker.answer_with(report_for(match, seat), "report")
    return call.asker.answer_with(_as_it_began(match, seat, turn))


def _as_it_began(match: Match, seat: Seat | None, turn: int, preface: Sequence[Block] = ()) -> Report:
    stored = log.starting_position(match.context.session, match.board, turn)
    if stored is None or turn > match.board.turn:
        raise PlayError(f"Board {match.board.id} has had turns 1 to {match.board.turn}.")
    view = encode_view(match.view_of(match.load(stored), seat))
    preface = (*preface, Paragraph(f"This is the board as turn {turn} began."))
    return Report(match.facts(), view, preface, "as it began", hypothetical=True)


@command(
    "GAME showas USER PASS [BOARD]", "Your own report again, for one board or for all of yours.", "looking"
)
def showas(call: Call) -> OutgoingMail:
    mine = [
        each
        for each in matches_of(call.context, call.account)
        if each.game.name == call.game.name and each.board.state
    ]
    reports = []
    for match in [call.match] if call["BOARD"] else mine:
        seat = match.seat_held_by(call.account)
        reports.append(seat_mail(match, seat, report_for(match, seat), "report"))
    if not reports:
        raise PlayError(
            f'You are playing no board of {call.game.name}. "help boards" tells how to start one.'
        )
    for report in reports[1:]:
        post(call.context, report)
    return reports[0]


@command(
    "GAME history [BOARD]",
    "A board's record, turn by turn; once it is over, with the file that `pbmserv verify` replays. With no "
    "board, the finished games.",
    "looking",
)
def history(call: Call) -> OutgoingMail:
    if not call["BOARD"]:
        return call.answer(
            f"Finished games of {call.game.name}", listings.boards_table(call, None, "inactive")
        )
    match = call.visible_match
    subject, blocks = f"The record of board {match.board.id}", _story(match)
    if match.board.status != "over":
        return call.answer(subject, *blocks)
    attached = {f"{call.game.name}-{match.board.id}.json": publishing.public_json(match)}
    return call.answer_with(
        Note(
            subject,
            (*blocks, Paragraph("The attached file has every order that ran, and every die.")),
            attached,
        )
    )


def _story(match: Match) -> list[Block]:
    session, names = match.context.session, match.names
    positions = {} if match.is_in_fog else log.starting_positions(session, match.board)
    turns = []
    for turn, stored in list(positions.items())[-MOST_TURNS_LISTED:]:
        standings = [each for each in match.view_of(match.load(stored), None).standings if not each.out]
        scores = ", ".join(f"{names[each.player]} {each.territories}/{each.armies}" for each in standings)
        turns.append(Item(f"Before turn {turn}: {scores}"))
    said = [
        line
        for entry in log.entries(session, match.board)
        if isinstance(entry, log.Announcement | log.End)
        for line in f"{entry.at:%Y-%m-%d}, turn {entry.turn}: {entry.text}".split("\n")
    ]
    blocks: list[Block] = []
    if match.is_in_fog and match.board.state:
        blocks.append(Paragraph("The fog hides everyone's territories and armies until the game is over."))
    if turns:
        blocks += [Heading("Territories/armies"), Bullets(turns)]
    if said:
        blocks += [Heading("Announcements"), Verbatim(said[-MOST_TURNS_LISTED:])]
    return blocks or [Paragraph("Nothing has happened yet.")]
