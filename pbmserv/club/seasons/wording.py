"""What the mails of a running season say."""

from datetime import timedelta

from pbmserv.club.boards.match import Match
from pbmserv.club.context import Context
from pbmserv.club.post import OutgoingMail, post
from pbmserv.club.seasons import scoring, terms
from pbmserv.club.seasons.table import SeasonBoard, SeasonTable, TableRow
from pbmserv.club.tokens import TokenClaims
from pbmserv.notices import Kind, Note, note
from pbmserv.prose.document import (
    Block,
    Bullets,
    Heading,
    Item,
    Link,
    Paragraph,
    Row,
    SmallPrint,
    Table,
    Verbatim,
)
from pbmserv.prose.words import counted, listed
from pbmserv.store.tables import Account, Season

# Of a long table that nobody asked for: its leaders, and the reader's neighbours on either side.
_LEADERS_SHOWN, _NEIGHBOURS_SHOWN = 30, 2
_NEWS_LASTS = timedelta(days=14)
_HEADERS = ("Player", "Points", "Won", "Opp.", "Terr.")


def mail_for(season: Season, account: Account, notice: Note, kind: Kind = "info") -> OutgoingMail:
    """An answer to it is about the season."""
    return OutgoingMail(notice, kind, account, claims=TokenClaims("season", {"offer": season.offer_id}))


def tell(context: Context, season: Season, account: Account, notice: Note) -> None:
    claims = mail_for(season, account, notice).claims
    post(context, OutgoingMail(notice, "notice", account, None, claims, expires_at=context.now + _NEWS_LASTS))


def first_news(season: Season) -> str:
    """It heads a board's first report."""
    stage = terms.format_of(season.offer).name_of_round(season.round)
    return f"This board is in {stage} of the season {season.name}. {scoring.HOW_POINTS_ARE_WON}"


def vanished(season: Season, match: Match) -> Note:
    return note(
        f"You are out of the season {season.name}",
        f"You missed your turns at {match.title}, so the season goes on without you. You keep your points.",
        'To play again from the next round, answer this mail with "I am back".',
    )


def called_up(season: Season, match: Match) -> Note:
    return note(
        f"You step in, in the season {season.name}",
        f"A player has left {match.title}, and you take over that seat and the points that it wins. "
        "Its report comes in another mail: answer that one to play. You play in the later rounds too.",
    )


def outlook(season: Season, is_reserve: bool) -> str:
    """For someone who is in, and may have no board just now."""
    shape = terms.format_of(season.offer)
    if not (is_reserve or season.round):
        return "Your first report comes when the season starts."
    if is_reserve or season.round >= shape.rounds:
        return "You get a seat if a player drops out, and the table after each round."
    return "You play from the next round, or sooner if a seat falls free."


def state_of(season: Season, winner: str | None = None) -> str:
    if season.is_over:
        return f"The season is over{f', and {winner} has won it' if winner else ''}."
    if not season.round:
        return "It has not begun: its players are being asked."
    return f"{terms.format_of(season.offer).name_of_round(season.round).capitalize()} is being played."


def table_note(
    context: Context,
    season: Season,
    table: SeasonTable,
    reader: Account | None,
    subject: str,
    *opening: str | Block,
    is_whole: bool = False,
) -> Note:
    name, is_organiser = reader.name if reader else "", reader is not None and reader is season.offer.master
    own = next((row for row in table.table if row.player == name), None)
    rows = [
        row
        for row in table.table
        if is_whole
        or row.place <= _LEADERS_SHOWN
        or (own and abs(row.place - own.place) <= _NEIGHBOURS_SHOWN)
    ]
    playing = [board for board in table.boards if board.status != "over"]
    boards = [board for board in playing if is_whole or is_organiser or name in board.points]
    is_scored, url = any(row.games for row in rows), context.settings.web_url.rstrip("/")
    blocks: list[str | Block] = [*opening, state_of(season, table.winner)]
    if own and is_scored:
        blocks.append(
            f"You are number {own.place} of {len(table.table)}, with {points_in_words(own.points)}."
        )
    if is_scored:
        blocks += [Heading("The table"), Table(_HEADERS, [_row(row) for row in rows])]
        blocks += [f"For all {len(table.table)} rows, answer with TABLE."] * (len(rows) < len(table.table))
    elif not boards or not all(board.points for board in boards):
        blocks.append(f"Players: {listed(row.player for row in table.table) or 'none yet'}.")
    blocks += [f"Reserves: {listed(table.reserves)}."] * bool(table.reserves and not season.is_over)
    blocks += [SmallPrint(table.tie_breaks), SmallPrint(scoring.HOW_POINTS_ARE_WON)]
    if boards:
        blocks += [Heading("Being played"), Bullets([Item(_board_in_words(each)) for each in boards])]
    blocks += [Link("The season's page", f"{url}/seasons/{season.name}")] * bool(url)
    if season.round and not season.is_over and (own or is_organiser or name in table.reserves):
        blocks += _what_to_answer(is_organiser)
    return note(subject, *blocks)


def points_in_words(points: float) -> str:
    return f"{figure(points)} point{'s' * (points != 1)}"


def figure(points: float) -> str:
    return f"{points:.2f}".rstrip("0").rstrip(".")


def _row(row: TableRow) -> Row:
    who = f"{row.place}. {row.player}{'' if row.status == 'player' else f' ({row.status})'}"
    land = counted(row.territories, "territory", "territories")
    return Row(
        (who, figure(row.points), str(row.won), figure(row.opponents), str(row.territories)),
        f"{who}: {points_in_words(row.points)}; won {row.won}, opponents {figure(row.opponents)}, {land}",
    )


def _board_in_words(board: SeasonBoard) -> str:
    paused = " (paused)" * (board.status == "paused")
    return ": ".join(filter(None, (f"Board {board.number}{paused}", listed(board.points))))


def _what_to_answer(is_organiser: bool) -> list[Block]:
    usual = "Orders go in an answer to a board's report. Answer this mail with TABLE for the latest table"
    if not is_organiser:
        return [Paragraph(f"{usual}, or with WITHDRAW to leave the season.")]
    return [
        Heading("As its organiser"),
        Paragraph(f"You are the master of every board. {usual}, or with one of these:"),
        Verbatim(["add sam@example.org", "add sam@example.org as a reserve", "drop bob", "end the season"]),
    ]
