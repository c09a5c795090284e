"""Mail to a seat or to a whole table: reports and notices."""

import dataclasses
from collections.abc import Mapping, Sequence

from msgspec import Raw, json
from msgspec.structs import replace
from sqlalchemy import bindparam, select

from pbmserv.club.boards import attendance, log, plans
from pbmserv.club.boards.match import Match
from pbmserv.club.post import OutgoingMail, post
from pbmserv.club.tokens import TokenClaims
from pbmserv.club.zones import shown_to
from pbmserv.engine.script import Refused
from pbmserv.engine.view import PlayerId, Standing, View
from pbmserv.notices import Kind, Note, Notice, Report, note
from pbmserv.prose.document import Block, Callout, Paragraph, Verbatim
from pbmserv.prose.words import local_time
from pbmserv.store.tables import Account, OutboxMail, Seat, Watcher

MOST_POINTS_CHARTED = 300
_WATCHERS = select(Account).join(Watcher).where(Watcher.board_id == bindparam("board")).order_by(Account.id)
_LAST_CHANCE = "Miss this turn too, and a bot takes your seat. Even the one word PASS keeps it."
_LAPSED = "The last turn ran without what was refused of your orders, since no mend came in time:"

# Each seat's refused lines that the turn has run without.
Lapsed = Mapping[PlayerId, Sequence[str]]


def encode_view(view: View) -> Raw:
    return Raw(json.encode(view))


def orders_claims(match: Match, seat: Seat) -> TokenClaims:
    details = {"opening": match.board.opening, "tenure": seat.tenure, "turn": match.board.turn}
    return TokenClaims("orders", details | {"mends": False})


def seat_mail(
    match: Match, seat: Seat, notice: Notice, kind: Kind, holds_deadline: bool = False
) -> OutgoingMail:
    """A mail to a seat's holder. Whatever it says, an answer to it gives orders for the open turn."""
    return OutgoingMail(notice, kind, seat.account, match.board, orders_claims(match, seat), holds_deadline)


def report_for(match: Match, seat: Seat | None, preface: Sequence[Block] = (), headline: str = "") -> Report:
    report = Report(match.facts(), encode_view(match.view(seat)), tuple(preface), headline)
    return _for_holder(match, seat, report) if seat else report


def send_reports(
    match: Match,
    news: Sequence[str] = (),
    opened_with: Mapping[PlayerId, tuple[Refused, ...] | None] | None = None,
    lapsed: Lapsed | None = None,
) -> None:
    """Report to the table. If a turn has just opened, `opened_with` holds what was refused of each plan."""
    facts, preface = match.facts(), tuple(map(Paragraph, news))
    history = _history(match) if facts.status == "over" else ()

    def report(seat: Seat | None) -> Report:
        return Report(facts, encode_view(match.view(seat)), preface, history=history)

    for seat in match.people:
        if not seat.unsubscribed and (opened_with is None or _wants_report(match, seat)):
            own = replace(
                _for_holder(match, seat, report(seat)), plan_refused=(opened_with or {}).get(seat.colour)
            )
            if seat.colour in facts.waiting and attendance.is_last_chance(match, seat):
                own = replace(own, preface=(Callout(_LAST_CHANCE, alarm=True), *own.preface))
            if lines := lapsed and lapsed.get(seat.colour):
                own = replace(own, preface=(*own.preface, Paragraph(_LAPSED), Verbatim(lines)))
            mail = seat_mail(match, seat, own, "report", seat.colour in facts.waiting)
            post(match.context, dataclasses.replace(mail, is_turn_report=True))
    # A season's organiser may be the master of fifty boards.
    if onlookers := _onlookers(match, with_master=facts.status == "over" or not match.board.arranged_by):
        public = report(None)
        for recipient, claims in onlookers.items():
            post(match.context, OutgoingMail(public, "report", recipient, match.board, claims))


def those_reached(match: Match, seats: Sequence[Seat]) -> list[Seat]:
    """These seats, but for any whose report of the open turn was given up through no fault of its address."""
    board = match.board
    reports = select(OutboxMail).filter_by(board_id=board.id, holds_opening=board.opening, status="failed")
    given_up = (
        match.context.session.scalars(reports.where(OutboxMail.rejected_at.is_not(None))) if seats else ()
    )
    unreached = {mail.recipient for mail in given_up}
    return [
        seat
        for seat in seats
        if not (unreached and seat.account and unreached >= set(seat.account.confirmed_addresses))
    ]


def announce(
    match: Match, subject: str, text: str, skipping: Account | None = None, with_deadline: bool = False
) -> None:
    """Log a piece of news, and mail it to the table."""
    put_on_record(match, text)
    notify(match, note(subject, text), skipping, with_deadline)


def put_on_record(match: Match, text: str) -> None:
    match.record(log.Announcement(*match.stamp(), text))


def notify(
    match: Match,
    notice: Note,
    skipping: Account | None = None,
    with_deadline: bool = False,
    advice: Mapping[PlayerId, str] | None = None,
    told_apart: Sequence[Account | None] = (),
    holds_deadline: bool = False,
) -> None:
    """Tell the table. `skipping` learns it from his own answer; `advice` is added for the seats it names.

    `holds_deadline` is for news without which a player may go by a pause, or by a later deadline.
    """
    left_out = [skipping, *told_apart]

    def notice_for(recipient: Account, colour: PlayerId = "") -> Note:
        more = [advice[colour]] if advice and colour in advice else []
        if with_deadline:
            more += deadline_sentence(match, recipient)
        return note(notice.subject, *notice.blocks, *more)

    must_hear = match.progress.waiting if holds_deadline and match.due_at else ()
    for seat in match.people:
        if seat.account and seat.account not in left_out and not seat.unsubscribed:
            own = notice_for(seat.account, seat.colour)
            post(match.context, seat_mail(match, seat, own, "notice", seat.colour in must_hear))
    for recipient, claims in _onlookers(match).items():
        if recipient not in left_out:
            post(match.context, OutgoingMail(notice_for(recipient), "notice", recipient, match.board, claims))


def deadline_sentence(match: Match, recipient: Account) -> list[str]:
    """A sentence that tells the deadline, in a list that is empty where none is running."""
    due = match.due_at
    return (
        [f"The deadline for turn {match.board.turn} is {local_time(due, shown_to(recipient, match.board))}."]
        if due
        else []
    )


def _wants_report(match: Match, seat: Seat) -> bool:
    """Whether a seat gets the report of a turn that opens. One who is knocked out always hears of it."""
    progress = match.progress
    if progress.simultaneous or seat.colour in progress.acting or seat.out_on_turn == progress.turn - 1:
        return True
    return not (seat.account and seat.account.own_turns_only)


def _for_holder(match: Match, seat: Seat, report: Report) -> Report:
    return replace(
        report,
        earlier_views=_views_since_last_turn(match, seat),
        plans=plans.as_told(seat),
        knows_orders=seat.knows_orders,
        own_turns_only=bool(seat.account and seat.account.own_turns_only),
    )


def _views_since_last_turn(match: Match, seat: Seat) -> tuple[Raw, ...]:
    """What a seat that is to play has not been asked about. A turn is told by the view of the next."""
    if match.progress.simultaneous or seat.colour not in match.progress.acting:
        return ()
    views: list[Raw] = []
    for turn in range(match.board.turn - 1, 0, -1):
        stored = log.starting_position(match.context.session, match.board, turn)
        view = match.view_of(match.load(stored), seat) if stored else None
        if view is None or seat.colour in view.progress.acting:
            # A turn that he played alone he knows from its receipts, unless he missed it.
            is_known = view and not view.progress.simultaneous and not seat.turns_missed_running
            return tuple(views[1:] if is_known else views)
        views.insert(0, encode_view(view))
    return tuple(views)


def _onlookers(match: Match, with_master: bool = True) -> dict[Account, TokenClaims | None]:
    """Who gets the public mail: watchers, the master and, to hear how it ended, those who left."""
    board = match.board
    watchers = match.context.fetch(_WATCHERS, board=board.id)
    recipients: dict[Account, TokenClaims | None] = dict.fromkeys(watchers, TokenClaims("watch"))
    if board.master and with_master:
        recipients[board.master] = None
    if board.status == "over":
        recipients |= {seat.account: None for seat in board.seats if seat.account and not seat.unsubscribed}
    seated = [seat.account for seat in match.people]
    return {recipient: claims for recipient, claims in recipients.items() if recipient not in seated}


def _history(match: Match) -> tuple[tuple[int, tuple[Standing, ...]], ...]:
    """The standings turn by turn, for the chart in the last report."""
    positions = list(log.starting_positions(match.context.session, match.board).items())
    step = len(positions) // MOST_POINTS_CHARTED + 1
    charted = dict([*positions[::step], positions[-1]])
    return tuple((turn, match.view_of(match.load(state), None).standings) for turn, state in charted.items())
