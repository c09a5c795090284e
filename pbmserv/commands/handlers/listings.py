"""Commands that list players, boards and ratings."""

from sqlalchemy import select

from pbmserv.club.accounts import members
from pbmserv.club.boards import careers
from pbmserv.club.boards.match import Match
from pbmserv.club.context import PlayError
from pbmserv.club.post import OutgoingMail
from pbmserv.club.zones import shown_to
from pbmserv.commands.call import Call
from pbmserv.commands.declaration import command
from pbmserv.engine.game import AnyGame
from pbmserv.engine.options import spell_options
from pbmserv.games import GAMES
from pbmserv.prose.document import Block, Bullets, Heading, Item, Paragraph, Row, Table
from pbmserv.prose.words import counted, listed, local_time
from pbmserv.store.tables import Account, Board, Career, Seat

MOST_ROWS = 100
MOST_NAMES = 1000
_STATUSES = {
    "active": ("open", "active", "paused"),
    "next": ("active",),
    "inactive": ("over",),
    "all": ("open", "active", "paused", "over"),
}


@command("list [GAME]", "The players; with a game, also its boards.", "looking")
def list_players(call: Call) -> OutgoingMail:
    game = GAMES.get(call["GAME"].lower())
    if call["GAME"] and game is None and call["GAME"].lower() not in ("all", "players", "users"):
        raise PlayError(f"The games are {listed(GAMES)}.")
    query = select(Account.name).where(Account.status == "active").order_by(Account.name).limit(MOST_NAMES)
    names = ", ".join(call.context.session.scalars(query)) or "none yet"
    blocks: list[Block] = [Paragraph(f"Players: {names}.")]
    for each in [game] if game else GAMES.values():
        blocks += [Heading(f"Boards of {each.name}"), boards_table(call, None, "active", each)]
    return call.answer("Players and boards", *blocks)


@command("all show USER", "A player's boards and record in every game.", "looking")
def show_player(call: Call) -> OutgoingMail:
    player = members.player_named(call.context, call["USER"], may_repeat=False)
    blocks: list[Block] = [Paragraph(f"{player.name} has played here since {player.created_at:%B %Y}.")]
    for game in GAMES.values():
        career = call.context.session.get(Career, (player.id, game.name))
        record = [Paragraph(f"Record: {_career_row(player.name, career).sentence}")] if career else []
        blocks += [Heading(game.title), *record, boards_table(call, player, "active", game)]
    return call.answer(f"About {player.name}", *blocks)


@command(
    "GAME games [USER] [all|active|inactive|next]",
    'The boards, or one player\'s: by default those under way. "next" are those waiting for him.',
    "looking",
)
def games(call: Call) -> OutgoingMail:
    name, which = call["USER"].lower(), call["ALL"].lower() or "active"
    if name in _STATUSES and not call["ALL"]:
        name, which = "", name
    if which not in _STATUSES:
        raise PlayError(f"After the userid, write {listed(_STATUSES, 'or')}.")
    player = None if name in ("", "all") else members.player_named(call.context, name, may_repeat=False)
    if which == "next" and player is None:
        player = next(iter(call.senders), None)
    return call.answer(f"Boards of {call.game.name}", boards_table(call, player, which))


@command("GAME standings|ratings", "The ratings, and each player's record of deadlines met.", "looking")
def standings(call: Call) -> OutgoingMail:
    rows = [
        _career_row(name, career)
        for name, career in careers.standings(call.context, call.game.name, MOST_NAMES)
    ]
    table = Table(("Player", "Rating", "Games", "Won", "Drawn", "Deadlines met"), rows)
    about = 'For how ratings are worked out, mail "help ratings".'
    return call.answer(f"Standings in {call.game.name}", table if rows else "Nobody has played yet.", about)


def boards_table(call: Call, player: Account | None, which: str, game: AnyGame | None = None) -> Block:
    """List boards, newest first. Only its players learn of a private one, or who is at an anonymous one."""
    query = select(Board).where(Board.game == (game or call.game).name, Board.status.in_(_STATUSES[which]))
    if player:
        query = query.join(Seat).where(Seat.account_id == player.id)
    boards = call.context.session.scalars(query.order_by(Board.id.desc()).limit(MOST_ROWS)).all()
    reader = next(iter(call.senders), None)
    items = []
    for match in (Match(call.context, board) for board in boards):
        is_wanted = which != "next" or player is None or _waits_for(match, player)
        if is_wanted and _may_list(call, match, player):
            items.append(Item(_describe(match, shown_to(reader, match.board))))
    if len(boards) == MOST_ROWS:
        items.append(Item(f"Only the newest {MOST_ROWS} are listed."))
    return Bullets(items) if items else Paragraph("No boards.")


def _may_list(call: Call, match: Match, player: Account | None) -> bool:
    gives_away_seat = player is not None and match.hides_names and player not in call.senders
    return call.may_see(match) and not gives_away_seat


def _waits_for(match: Match, player: Account) -> bool:
    return any(seat.account is player for seat in match.people_among(match.progress.waiting))


def _describe(match: Match, zone: str) -> str:
    board, facts = match.board, match.facts()
    who = listed(facts.names.values() or map(match.name_of, board.seats)) or "nobody"
    if board.status == "open":
        terms = "; ".join([*spell_options(match.rules.options, match.board.options), facts.terms[0]])
        state = f"open, with {counted(board.seats_wanted - len(board.seats), 'free seat')}; {terms}."
    elif board.status == "over":
        state = board.ending
    else:
        due = f"due {local_time(facts.deadline, zone)}" if facts.deadline else "paused"
        state = f"turn {board.turn}, {due}."
        if facts.vacant:
            state += f" A seat is free: {listed(facts.names[colour] for colour in facts.vacant)}."
    return f"Board {board.id} ({who}): {state}"


def _career_row(name: str, career: Career) -> Row:
    rating = careers.rating(career)
    met = f"{career.deadlines_met} of {career.deadlines_met + career.deadlines_missed}"
    results = f"{counted(career.rated_games, 'game')}, {career.wins} won, {career.draws} drawn"
    standing = "not rated yet" if rating is None else f"rating {rating}; {results}"
    sentence = f"{name}: {standing}; deadlines met {met}"
    cells = (name, "none" if rating is None else rating, career.rated_games, career.wins, career.draws, met)
    return Row([str(cell) for cell in cells], sentence)
