"""Checks the composer's draft after each tap, and says what may be tapped next. Nothing is stored.

The page keeps the draft, as canonical lines. All that is answered comes from one view: the seat's own if he
is signed in, and otherwise the public's.
"""

import hashlib
from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from pbmserv.club.boards import plans
from pbmserv.club.boards.match import Match
from pbmserv.drawing import svg
from pbmserv.engine.forms import Draft, Knob, is_closing
from pbmserv.engine.forms.tapping import Tapping
from pbmserv.engine.notation.reading import BY_COLOUR
from pbmserv.engine.order_sheet import Sheet
from pbmserv.engine.orders import Clear, End, Order, Pass, Wait
from pbmserv.engine.view import View
from pbmserv.prose.lines import lines_of
from pbmserv.service.server import Server
from pbmserv.store.tables import Seat
from pbmserv.web.replay import Replay
from pbmserv.web.responses import respond_json
from pbmserv.web.visits import Form, Visit, posted, reading

MOST_ORDERS = 300
_Text = Annotated[str, Meta(max_length=2000)]


class Asked(Struct, frozen=True, forbid_unknown_fields=True):
    """The draft as it stands, and at most one thing to do to it."""

    seat: _Text
    opening: int
    # The number of the turn that the page was made for.
    made_in: int = 0
    # Whether the page was served to the seat's holder.
    own: bool = False
    lines: Annotated[tuple[_Text, ...], Meta(max_length=MOST_ORDERS)] = ()
    form: _Text = ""
    picks: Annotated[tuple[_Text, ...], Meta(max_length=9)] = ()
    selected: int | None = None
    # A digest of the map that the page has, so that it is not drawn again.
    drawn: _Text = ""

    # A territory or sea; a choice's key; a knob of the selected order, and its value; orders in any words.
    tap: _Text = ""
    choose: _Text = ""
    turn: tuple[_Text, int] | None = None
    typed: Annotated[str, Meta(max_length=10_000)] = ""


def composer_of(match: Match, seat: Seat | None) -> dict[str, object] | None:
    """What the page needs to begin composing, or None if this viewer has nothing to compose."""
    seats = {colour: match.names[colour] for colour in _seats_open_to(match, seat)}
    if not seats:
        return None
    board = match.board
    return {
        "board": board.id,
        "opening": board.opening,
        "turn": board.turn,
        "own": seat is not None,
        "seats": seats,
        "simultaneous": match.progress.simultaneous,
        "address": match.context.settings.address,
        "subject": f"{board.game} move {board.id} #{board.turn}",
    }


def _seats_open_to(match: Match, seat: Seat | None) -> list[str]:
    if match.board.status not in ("active", "paused"):
        return []
    progress = match.progress
    if seat is None:
        people = {each.colour for each in match.people_among(progress.acting)}
        return [] if match.is_in_fog else [colour for colour in match.names if colour in people]
    if seat.colour in progress.alive and (
        seat.colour in progress.acting
        or Tapping(match.game.forms(match.view(seat), (), match.names, False)).forms
    ):
        return [seat.colour]
    return []


def routes(server: Server) -> list[Route]:
    return [Route("/boards/{board}/draft", posted(partial(_check, server)), methods=["POST"])]


def _check(server: Server, request: Request, form: Form) -> Response:
    try:
        asked = msgspec.json.decode(form.get("draft", ""), type=Asked)
    except msgspec.DecodeError as error:
        raise HTTPException(400, f"That is no draft: {error}.") from error
    with reading(server, request) as visit:
        match = visit.match(begun=True)
        seat = visit.seat(match) if asked.own else None
        if why := _why_stale(visit, match, seat, asked):
            return respond_json({"stale": why, "has_run": match.board.turn > asked.made_in > 0})
        return respond_json(_Check(match, seat, asked).answer())


def _why_stale(visit: Visit, match: Match, seat: Seat | None, asked: Asked) -> str:
    board = match.board
    if asked.own and visit.account is None:
        return "You were signed out on this device. Sign in again to go on."
    if asked.own and (seat is None or seat.colour != asked.seat):
        return f"You are signed in as {visit.player.name}, who does not hold this seat now."
    if board.status == "over":
        return "The game is over."
    if asked.opening != board.opening and board.turn <= asked.made_in:
        return f"The master has taken the game back, and turn {board.turn} is open anew."
    if asked.opening != board.opening:
        return f"Turn {asked.made_in} is over, and turn {board.turn} is open."
    return "" if asked.seat in _seats_open_to(match, seat) else "That seat has no orders to give here now."


class _Check:
    def __init__(self, match: Match, seat: Seat | None, asked: Asked) -> None:
        self._match, self._seat, self._asked = match, seat, asked
        self._view = match.view(seat) if seat else replace(match.view(None), seat=asked.seat)
        script = match.game.notation.read("\n".join(asked.lines), BY_COLOUR)
        if script.unreadable or len(script.lines) != len(asked.lines):
            raise HTTPException(400, "Each line of a draft must be one order.")
        self._selected, self._problem = asked.selected, ""
        self._follow([line.order for line in script.lines], asked.picks)
        if asked.tap or asked.choose:
            self._pick()
        elif asked.turn:
            self._turn(*asked.turn)
        elif asked.typed:
            self._type(asked.typed)

    def answer(self) -> dict[str, object]:
        draft, tapping, view = self._draft, self._tapping, self._view
        lines, sheet = self._spelt(draft.orders), self._sheet()
        words = {word.order: word.label for word in draft.words()}
        words |= {order: draft.word_row(order).title for order in draft.orders if is_closing(order)}
        shown = draft.shown if draft.orders or self._is_under_way() else view
        drawn, advice = _digest(shown), self._advice()
        return {
            "lines": lines,
            "rows": [row._asdict() for row in draft.rows],
            "selected": self._selected if self._has_selection() else None,
            "knobs": self._knobs_shown(),
            "forms": [form.label for form in tapping.forms],
            "form": tapping.form.label if tapping.form else "",
            "prompt": tapping.question.prompt if tapping.question else "",
            "advice": advice,
            "ends_turn": End() in draft.orders,
            "picked": [choice._asdict() for choice in tapping.picked],
            "choices": [choice._asdict() for choice in tapping.choices],
            "words": [{"line": str(order), "label": label} for order, label in words.items()],
            "problem": self._problem,
            "remark": "" if draft.remark == advice else draft.remark,
            "rolls": draft.rolls,
            "text": "\n".join([*self._withdrawal(sheet), *lines]),
            "standing": self._spelt([*sheet.orders, *[Pass()] * sheet.passed, *[Wait()] * sheet.waits]),
            "confirmed": sheet.sent and not (sheet.had_refusals or sheet.planned),
            "waiting": view.seat in view.progress.waiting,
            "position": _digest((view.board, view.navies, view.due)),
            "drawn": drawn,
            "map": None if drawn == self._asked.drawn else str(svg.draw(shown, self._match.names)),
        }

    def _follow(self, orders: Sequence[Order], picks: Sequence[str] = ()) -> None:
        if len(orders) > MOST_ORDERS:
            self._problem = f"A draft holds at most {MOST_ORDERS} orders."
            return
        self._draft = self._tried(orders)
        self._tapping = Tapping(self._draft, self._asked.form, picks)

    def _tried(self, orders: Sequence[Order]) -> Draft:
        return self._match.game.forms(self._view, orders, self._match.names, self._seat is None)

    def _pick(self) -> None:
        tapping, place = self._tapping, self._asked.tap
        had_picked = [choice.place for choice in tapping.picked]
        objection = tapping.objection_at(place) if place else ""
        by_key = (choice for choice in tapping.choices if choice.key == self._asked.choose)
        choice = tapping.choice_at(place) if place else next(by_key, None)
        if choice is None:
            if place and tapping.form and place not in had_picked:
                self._problem = f"Not there: {objection}." if objection else "Tap one of the bright places."
            return
        self._selected = None
        if place and sum(each.place == place for each in tapping.choices) > 1:
            self._problem = "More than one is there. Choose below the map."
        elif order := tapping.take(choice):
            orders, self._selected = tapping.added(order)
            self._follow(orders)

    def _turn(self, label: str, value: int) -> None:
        knob = next((knob for knob in self._knobs() if knob.label == label), None)
        if knob and self._selected is not None:
            self._follow(self._draft.turned(self._selected, knob, value))

    def _type(self, text: str) -> None:
        """Add typed orders: all of them, or none."""
        match, draft = self._match, self._draft
        read = match.read(lines_of(text))
        script = match.game.notation.settle(read.script, lambda: self._view, draft.orders, True)
        is_clear = any(line.order == Clear() for line in script.lines)
        if read.requests or read.framed.ahead or read.framed.manner.says or is_clear:
            self._problem = "Only orders for this turn can be added here. Send anything else by mail."
        elif script.unreadable:
            self._problem = f'"{script.unreadable[0].text}": {script.unreadable[0].reason}.'
        elif script.ignored or not script.lines:
            self._problem = f'"{script.ignored[0].text if script.ignored else text.strip()}" is no order.'
        else:
            orders = list(draft.orders)
            for line in script.lines:
                orders.insert(draft.index_for(type(line.order), orders), line.order)
            self._selected = None
            self._follow(orders)

    def _advice(self) -> str:
        """What to say in place of the prompt, unless he has begun another order."""
        draft, tapping = self._draft, self._tapping
        if tapping.picked or (tapping.form and tapping.form.label == self._asked.form):
            return ""
        is_simultaneous = self._view.progress.simultaneous
        if End() in draft.orders or (Pass() in draft.orders and not is_simultaneous):
            return "Now press Send, and your turn ends."
        if draft.is_pressing and draft.remark:
            return draft.remark
        if tapping.question and Pass() not in draft.orders:
            return ""
        if not draft.words():
            return "It is not your turn, but you can give the orders below."
        return f"That is all. Now {'send your orders' if is_simultaneous else 'end your turn, and send'}."

    def _is_under_way(self) -> bool:
        """Once the open turn has changed the map, the last turn's marks would mislead."""
        return Replay(self._match, self._seat).last == self._match.board.turn

    def _has_selection(self) -> bool:
        return self._selected in range(len(self._draft.orders))

    def _knobs(self) -> list[Knob]:
        knobs = self._draft.knobs(self._selected or 0) if self._has_selection() else ()
        return [knob for knob in knobs if knob.least < knob.most or knob.value > knob.most >= knob.least]

    def _knobs_shown(self) -> list[dict[str, object]]:
        """The main ones first. The others are `folded` away."""
        knobs = sorted(self._knobs(), key=lambda knob: not knob.is_main)
        return [
            {name: getattr(knob, name) for name in ("label", "value", "least", "most", "names")}
            | {"folded": at > 0 and not knob.is_main}
            for at, knob in enumerate(knobs)
        ]

    def _sheet(self) -> Sheet[Any]:
        """What he has sent for this turn, which sending the draft would replace."""
        match, keeper = self._match, self._match.game.keeper
        if not (self._seat and keeper and match.progress.simultaneous):
            return Sheet()
        sheet = keeper.sheet(match.state, self._seat.colour)
        return replace(sheet, orders=tuple(filter(self._is_kept, sheet.orders)))

    def _withdrawal(self, sheet: Sheet[Any]) -> list[str]:
        """Words alone would leave his earlier orders standing. CLEAR would take his plans with them."""
        orders = self._draft.orders
        if (
            not (self._seat and sheet.sent)
            or any(map(self._is_kept, orders))
            or (orders and not sheet.orders)
        ):
            return []
        return ["INSTEAD", str(Pass())] if plans.of(self._seat) else [str(Clear())]

    def _is_kept(self, order: Order) -> bool:
        return not is_closing(order) and not self._match.rules.is_timeless(order)

    def _spelt(self, orders: Sequence[Order]) -> list[str]:
        return [self._match.game.notation.spell(order, {}) for order in orders]


def _digest(value: View | tuple[object, ...]) -> str:
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()[:16]
