"""The forms for standing orders and alliances, which may be given in anybody's turn."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Final, Literal

from pbmserv.engine.forms import Choice, Form, Question
from pbmserv.engine.holdings import held_by
from pbmserv.engine.orders import Order
from pbmserv.games.risk.forms.rehearsal import Rehearsal
from pbmserv.games.risk.rules import orders
from pbmserv.games.risk.rules.options import is_on
from pbmserv.games.risk.rules.orders import PLURALS, Kind

# With -bigdice any number may be chosen; more than this can be typed.
_MOST_DICE_OFFERED: Final = 9
_ENOUGH: Final = Choice("enough", "That is all")


def forms(draft: Rehearsal) -> Iterator[Form]:
    held = draft.places(held_by(draft.map, draft.view.board, draft.seat))

    def where(order: Callable[[str | None], Question | Order]) -> Question:
        choices = [Choice("all", "Everywhere"), *held]
        return Question(
            "Everywhere, or in one territory?", choices, lambda at: order(None if at == "all" else at)
        )

    def havens(named: tuple[str, ...], territory: str | None) -> Question:
        def then(code: str) -> Question | Order:
            more = named if code == _ENOUGH.key else (*named, code)
            order = orders.StandingRetreat("fighter", True, territory, more)
            return order if more == named or draft.objection(order) else havens(more, territory)

        prompt = "Tap where they go if they cannot go there." if named else "Tap where they retreat to."
        return Question(prompt, [*[_ENOUGH] * bool(named), *held], then)

    def stance(kind: Literal["navy", "fighter"]) -> Question:
        ways = {"Stay": False, "Retreat": True}
        steps = {name: where(partial(orders.StandingRetreat, kind, way)) for name, way in ways.items()}
        if kind == "fighter":
            steps["Retreat to…"] = where(partial(havens, ()))
        return _menu(f"What do your {PLURALS[kind]} do when their territory is attacked?", steps)

    counts = {"As many as allowed": None} | {f"At most {n}": n for n in range(1, _MOST_DICE_OFFERED + 1)}
    dice = {label: where(partial(orders.StandingDice, count)) for label, count in counts.items()}
    kinds: list[Kind] = ["army"]
    kinds += ["armour", "fighter"] if is_on(draft.view.options, "regional") else []
    kinds += ["navy"] if is_on(draft.view.options, "navies") else []
    topics = {
        "Dice": _menu("With how many dice do you defend?", dice),
        "Navies": stance("navy"),
        "Fighters": stance("fighter"),
        "Losses": _losses(kinds, ()),
    }
    yield Form(
        "Defence", _menu("Say how you defend in the others' turns. It lasts until you change it.", topics)
    )
    yield Form("Allies", _menu("Who may stack his navies with yours?", dict(_alliances(draft))))


def _menu(prompt: str, steps: Mapping[str, Question | Order]) -> Question:
    return Question(prompt, [Choice(label, label) for label in steps], steps.__getitem__)


def _losses(kinds: list[Kind], named: tuple[Kind, ...]) -> Question:
    rest = [kind for kind in kinds if kind not in named]
    steps: dict[str, Question | Order] = {"The rest as usual": orders.StandingLosses(named)} if named else {}
    for kind in rest:
        more = (*named, kind)
        steps[PLURALS[kind].capitalize()] = _losses(kinds, more) if rest[2:] else orders.StandingLosses(more)
    return _menu(f"Which pieces do you lose {'next' if named else 'first'}?", steps)


def _alliances(draft: Rehearsal) -> Iterator[tuple[str, Order]]:
    for player in draft.view.progress.alive:
        is_ally = orders.Ally(player) in draft.view.standing
        if not is_ally:
            yield f"Let {draft.names[player]}", orders.Ally(player)
        if is_ally or draft.on_trust:
            yield f"No longer {draft.names[player]}", orders.Unally(player)
