"""What a seat has to do, and how to write it."""

from pbmserv.engine.cards import best_set, set_value
from pbmserv.engine.holdings import front_line, held_by
from pbmserv.engine.maps import load_map
from pbmserv.engine.narration.blocks import (
    CLEAR,
    PASS_PLACING,
    SECOND_MAIL,
    WAIT,
    Example,
    ends_after,
    how_to_order,
    how_to_order_briefly,
)
from pbmserv.engine.orders import Cards, Move, Pass, Place
from pbmserv.engine.teams import mates_of
from pbmserv.engine.view import Names
from pbmserv.games.simrisk.rules.options import variant_of
from pbmserv.games.simrisk.rules.state import SimView
from pbmserv.prose.document import Block
from pbmserv.prose.words import armies

_COMBAT = (
    "Where armies meet, the largest force wins and loses as many as the runner-up had. A territory left empty"
    " is no longer yours."
)
_SIDES = (
    "You and your mates count as one force. What is left of it goes to the defender or else to whoever"
    " brought most, so armies that you send to a mate become his."
)
_WORDS = "Say PASS if you have nothing more, ALSO to add, or CLEAR to withdraw."


def task(view: SimView) -> str:
    if view.progress.phase == "deploy":
        return f"Place {armies(view.due.get(view.seat or '', 0))}"
    return "Send your marches"


def instructions(view: SimView, names: Names, brief: bool = False) -> list[Block]:
    if view.seat not in view.progress.acting:
        return []
    if brief:
        return _briefly(view)
    if view.progress.phase == "deploy":
        examples = [*_placements(view), PASS_PLACING, WAIT, CLEAR]
        rule = "New armies go on territories that you hold. Marching starts next turn."
    else:
        examples = [
            *_marches(view),
            (Pass(), "nothing more: any orders that you sent still stand"),
            WAIT,
            CLEAR,
        ]
        rule = f"Armies march one border a turn, and the rest stay put. {_combat(view)}"
    return how_to_order(examples, f"{rule} {_outlook(view)}".strip(), SECOND_MAIL)


def _briefly(view: SimView) -> list[Block]:
    examples = _placements(view) if view.progress.phase == "deploy" else _marches(view)[:1]
    # Good placements have taught him nothing of battles.
    combat = [_combat(view)] if view.progress.turn == 2 else []
    return how_to_order_briefly(examples, *combat, f"{_WORDS} {_outlook(view)}".strip())


def _combat(view: SimView) -> str:
    return f"{_COMBAT} {_SIDES}" if view.progress.teams else _COMBAT


def _outlook(view: SimView) -> str:
    variant, turn = variant_of(view.options), view.progress.turn
    wait = variant.turns_to_deployment(turn)
    if variant.turns is not None and variant.turns < turn + max(wait, 1):
        return ends_after(variant.turns - turn, "turn")
    if wait == 1:
        return "What you hold after this turn decides your next armies."
    return f"New armies come in turn {turn + wait}." if wait else ""


def _strongholds(view: SimView) -> list[str]:
    """The reader's territories, those on a front first, and then the largest."""
    where = (load_map(view.map), view.board, view.seat or "")
    front = front_line(*where, mates_of(view.progress.teams, view.seat))
    return sorted(held_by(*where), key=lambda code: (code not in front, -view.board[code].armies))


def _placements(view: SimView) -> list[Example]:
    """Example orders that together place all of the reader's armies."""
    game_map, held, due = load_map(view.map), _strongholds(view), view.due.get(view.seat or "", 0)
    examples: list[Example] = []
    if cards := best_set(game_map, view.hand, held):
        pay = set_value(game_map, cards)
        due += pay
        examples.append((Cards(cards), f"trade this set for {pay} more"))
    second = due // 3 if len(held) > 1 else 0
    for code, count in zip(held, (due - second, second), strict=False):
        if count:
            examples.append((Place(code, count), f"{count} more in {game_map.territories[code].name}"))
    return examples


def _marches(view: SimView) -> list[Example]:
    game_map, side = load_map(view.map), (view.seat, *mates_of(view.progress.teams, view.seat))

    def weakest_neighbour(source: str) -> str:
        def resistance(code: str) -> tuple[bool, int]:
            holding = view.board.get(code)
            return (holding.owner in side, holding.armies) if holding else (False, 0)

        return min(game_map.borders[source], key=resistance)

    # No way leads out of a dead end.
    sources = [code for code in _strongholds(view) if game_map.borders[code]]
    if not sources:
        return [(Pass(), "no way leads out of your territories")]
    first, *others = sorted(sources, key=lambda code: view.board[code].armies < 2)
    move = Move(first, max(1, view.board[first].armies - 1), weakest_neighbour(first))
    examples: list[Example] = [(move, f"{move.count} march into {game_map.territories[move.target].name}")]
    for code in others[:1]:
        remark = f"all march, and leave {game_map.territories[code].name} empty"
        examples.append((Move(code, None, weakest_neighbour(code)), remark))
    return examples
