"""Duel: the smallest game that meets the protocols. Two players take turns, and the larger force wins."""

from msgspec import Struct
from msgspec.structs import replace

from pbmserv.engine.forms import Draft, Form, Row
from pbmserv.engine.game import Game
from pbmserv.engine.holdings import held_by, living, owner_of, standings
from pbmserv.engine.maps import load_map
from pbmserv.engine.narration.blocks import how_to_order
from pbmserv.engine.narration.protocol import Vocabulary
from pbmserv.engine.notation.parser import OrderParser
from pbmserv.engine.options import Option, RulesError, number_between
from pbmserv.engine.orders import Order
from pbmserv.engine.rules import Previewed, Submitted
from pbmserv.engine.vetting import RefusalError, vet_script
from pbmserv.engine.view import Arrow, Holding, Progress, View, seat_of
from pbmserv.prose.document import Paragraph

MAP = load_map("isles")
PLAYERS = ("red", "blue")


class Raid(Order, frozen=True):
    source: str
    target: str

    def __str__(self):
        return f"RAID {self.source} -> {self.target}"


class State(Struct, frozen=True):
    options: dict[str, int]
    board: dict[str, Holding]
    turn: int = 1
    has_moved: bool = False
    last: tuple[Arrow, ...] = ()

    @property
    def player(self):
        return PLAYERS[(self.turn - 1) % 2]


class DuelRules:
    revision = 1
    options = (Option("crew", "-crew=N", 5, "the armies that each starts with", number_between(2, 9)),)
    state_type = State
    view_type = View

    def start(self, seats, options, dice, now):
        if seats != len(PLAYERS):
            raise RulesError("a duel is for two")
        crew = options["crew"]
        return State(dict(options), {"ork": Holding("red", crew), "ske": Holding("blue", crew)})

    def progress(self, state):
        alive = living(state.board, PLAYERS)
        winners = alive if len(alive) == 1 and not state.has_moved else None
        acting = () if winners else (state.player,)
        return Progress(
            state.turn, "raid", alive, acting, () if state.has_moved else acting, False, None, winners
        )

    def submit(self, state, player, script, dice, now, mends):
        def vet(raid):
            if player != state.player or owner_of(state.board, raid.source) != player:
                raise RefusalError("not-held", "raid from your own isle, in your own turn")

        if (refused := vet_script(script, vet)) or not script.lines:
            return Submitted(state, "nothing", refused)
        raid, board = script.lines[0].order, dict(state.board)
        crew = board.pop(raid.source).armies
        if raid.target not in board or board[raid.target].armies <= crew:
            board[raid.target] = Holding(player, crew)
        arrow = Arrow(player, raid.source, raid.target, crew, "attack")
        return Submitted(replace(state, board=board, has_moved=True, last=(arrow,)), "ran")

    def close(self, state, dice, now):
        return replace(state, turn=state.turn + 1, has_moved=False)

    def view(self, state, viewer):
        return View(
            game="duel",
            map=MAP.name,
            options=state.options,
            progress=self.progress(state),
            standings=standings(MAP, state.board, PLAYERS, {}),
            board=state.board,
            arrows=state.last,
            seat=seat_of(viewer),
        )

    def preview(self, public, script):
        return Previewed(public, script.unreadable)

    def standing_orders(self, state, player):
        return ()

    def is_timeless(self, order):
        return False

    def extend_clock(self, state, seconds):
        return state

    def edit(self, state, territory, owner, armies):
        raise RulesError("a duel cannot be edited")


def choose_orders(view, luck):
    [home] = held_by(MAP, view.board, view.seat)
    return [Raid(home, MAP.borders[home][0])]


class DuelNarrator:
    vocabulary = Vocabulary(place="isle", places="isles", tells_income=False)

    def task(self, view):
        return "Raid an isle"

    def instructions(self, view, names, brief=False):
        return how_to_order([(order, "all hands go") for order in choose_orders(view, None)])

    def story(self, view, names):
        return [
            Paragraph(f"{names[arrow.player]} fell upon {MAP.territories[arrow.target].name}.")
            for arrow in view.arrows
        ]

    def belongings(self, view, names):
        return []

    def dealt(self, view):
        return []

    def receipt(self, view, names, advises=True):
        return self.story(view, names)

    preview = story


class DuelDraft(Draft):
    def __init__(self, view, orders, names, on_trust):
        super().__init__(view, orders, names, on_trust)
        self.shown, self.rows = view, [Row(f"Raid {self.name(raid.target)}") for raid in orders]

    def forms(self):
        homes = held_by(MAP, self.shown.board, self.seat)
        yield Form("Raid", self.route(("Whence?", "Whither?"), homes, MAP.borders.get, Raid), is_usual=True)

    def words(self):
        return ()

    def objection(self, order):
        return "one raid a turn" if self.orders else ""


def adjudicate(position):
    raise RulesError("a duel has no positions")


GAME = Game(
    name="duel",
    title="Duel of the Isles",
    summary="two crews and three isles",
    rules=DuelRules(),
    notation=OrderParser("duel", MAP.name, {"raid": Raid}, ["RAID ork -> fai"]),
    bot=choose_orders,
    narrator=DuelNarrator(),
    adjudicate=adjudicate,
    forms=DuelDraft,
)
