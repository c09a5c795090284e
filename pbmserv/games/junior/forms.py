"""Orders by taps in the junior game. Later orders suppose the best of luck for each attack before them."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from pbmserv.engine.deployment import reinforced
from pbmserv.engine.forms import END, Draft, Form, Knob, Question, Row, Word
from pbmserv.engine.holdings import held_by, owner_of
from pbmserv.engine.orders import Order, Place
from pbmserv.engine.script import Line, Script
from pbmserv.engine.vetting import RefusalError, SkipError, vet_script
from pbmserv.engine.view import Arrow, Holding, Names
from pbmserv.games.junior.rules.battle import FACES, chance_to_win
from pbmserv.games.junior.rules.orders import Attack, JuniorOrder, Walk
from pbmserv.games.junior.rules.play import Play
from pbmserv.games.junior.rules.state import JuniorView
from pbmserv.games.junior.rules.turns import refuse_out_of_turn
from pbmserv.games.junior.rules.vetting import Vetter


class JuniorDraft(Draft):
    def __init__(self, view: JuniorView, orders: Sequence[JuniorOrder], names: Names, on_trust: bool) -> None:
        super().__init__(view, orders, names, on_trust)
        self._view = view
        self._is_his_turn = self.seat in view.progress.waiting
        # His die is secret, so on trust it is taken for a six.
        self._play = Play(view.board, replace(view.turn, moves_left=FACES) if on_trust else view.turn)
        self._board_shown, self._arrows = view.board, list[Arrow]()
        # For each move: how many went, and how many could have been spared.
        self._walked: dict[int, tuple[int, int]] = {}
        script = Script(tuple(Line(at, "", order) for at, order in enumerate(orders)))
        vet = Vetter(view.board, view.turn) if self._is_his_turn else refuse_out_of_turn
        faults = {refused.number: refused.reason for refused in vet_script(script, vet)}
        self.rows = [
            self._titled(order)._replace(fault=faults[at]) if at in faults else self._follow(at)
            for at, order in enumerate(orders)
        ]
        placed = {order.territory: order.count for order in orders if isinstance(order, Place)}
        arrows = tuple(self._arrows)
        self.shown = replace(view, board=self._board_shown, placed=placed, arrows=arrows, battles=())

    def forms(self) -> Iterator[Form]:
        if not self._is_his_turn:
            return
        held, left = held_by(self.map, self._play.board, self.seat), self._play.turn.moves_left
        where = Question("Tap a land of yours for your new army.", self.places(held), lambda at: Place(at, 1))
        yield Form("Place", where, is_usual=True)
        again = "Attack again? Tap where from, even a land that you hope to win."
        prompts = again if self.rolls else "Tap a land to attack from.", "From {}: tap the land to attack."
        yield Form("Attack", self.route(prompts, held, self.map.borders.__getitem__, Attack), is_usual=True)
        die = "The die in your mail says how many may move." if self.on_trust else f"{left} more may move."
        prompts = f"Tap a land to move armies from. {die}", "From {}: tap the land that they go to."
        question = self.route(prompts, held, lambda _: held, lambda source, target: Walk(source, 1, target))
        yield Form("Move", question, is_usual=True)

    def words(self) -> Sequence[Word]:
        return (END,) if self._is_his_turn else ()

    def goes_before(self, kind: type[Order], other: Order) -> bool:
        return kind is Place or super().goes_before(kind, other)

    def objection(self, order: JuniorOrder) -> str:
        play = Play(self._play.board, self._play.turn)
        try:
            Vetter(play.board, play.turn)(order)
            if isinstance(order, Attack):
                self._forces(order)
            return (play.walk(order) if isinstance(order, Walk) else None) or ""
        except (RefusalError, SkipError) as error:
            return str(error)

    def knobs(self, index: int) -> Sequence[Knob]:
        if index not in self._walked:
            return []
        order, (went, spare) = self.orders[index], self._walked[index]
        most = min(spare, went + self._play.turn.moves_left)
        return [Knob("Armies", order.count or went, 1, most, lambda count: replace(order, count=count))]

    def _is_hoped_for(self, code: str) -> bool:
        return owner_of(self._play.board, code) == self.seat != owner_of(self._view.board, code)

    def _forces(self, order: Attack) -> tuple[int, Holding]:
        """How many could go, and whom they would meet. A land may be tried again, in case it holds out."""
        play = Play(self._play.board, self._play.turn)
        if self._is_hoped_for(order.target):
            del play.board[order.target]
        return play.check_attack(order)

    def _titled(self, order: JuniorOrder) -> Row:
        if isinstance(order, Place):
            return Row(f"{self.name(order.territory)} +{order.count}")
        if not isinstance(order, Attack | Walk):
            return self.word_row(order)
        way = f"{self.name(order.source)} → {self.name(order.target)}"
        return Row(f"Attack {way}" if isinstance(order, Attack) else f"Move {way}: {order.count or 'all'}")

    def _follow(self, index: int) -> Row:
        order = self.orders[index]
        row = self._titled(order)
        try:
            if isinstance(order, Place):
                self._play.place(order)
            elif isinstance(order, Attack):
                row = row._replace(note=self._attack(order))
            elif isinstance(order, Walk):
                row = row._replace(warning=self._walk(index, order))
        except SkipError as error:
            return row._replace(warning=f"this would be left out: {error}")
        if not self.rolls:
            self._board_shown = dict(self._play.board)
        return row

    def _attack(self, order: Attack) -> str:
        play, (spare, defence) = self._play, self._forces(order)
        going, note = min(spare, FACES), "only if it is not yours by then"
        if not self._is_hoped_for(order.target):
            note = f"you win about {round(10 * chance_to_win(spare + 1, defence.armies))} times in 10"
            # The die may send only one, so the most that can stay and the most that can arrive both count.
            play.board = reinforced(play.board, {order.source: -1}) | {
                order.target: Holding(self.seat, going)
            }
        self._arrows.append(Arrow(self.seat, order.source, order.target, going, "attack"))
        self.rolls = True
        return note

    def _walk(self, index: int, order: Walk) -> str:
        play = self._play
        had, allowed = play.board.get(order.source), play.turn.moves_left
        cut = play.walk(order)
        went = allowed - play.turn.moves_left
        self._walked[index] = went, had.armies - 1 if had else 0
        self._arrows.append(Arrow(self.seat, order.source, order.target, went))
        moved = FACES - play.turn.moves_left
        if self.on_trust and moved > 1:
            return f"{'at most ' * bool(cut)}{moved} move in all, if the die in your mail shows that many"
        return cut or ""
