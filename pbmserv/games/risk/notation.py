"""The notation of Classic Risk; its grammar is grammar/risk.lark."""

from typing import Literal

from msgspec.structs import replace

from pbmserv.engine.notation.common import COMMON_BUILDERS
from pbmserv.engine.notation.english.interpreter import refuse
from pbmserv.engine.notation.grammar import Builders
from pbmserv.engine.notation.parser import OrderParser
from pbmserv.engine.orders import End, Move, Place
from pbmserv.engine.view import Names
from pbmserv.games.risk.interpreter import RiskInterpreter
from pbmserv.games.risk.rules import orders
from pbmserv.games.risk.rules.orders import Attack, Kind, Limits, Load, Party, PlaceUnits, RiskOrder, Shift

EXAMPLES = (
    "mid 4 -> egy",
    "mid 5",
    "END",
    "CARDS sib mid jok",
    "FORTIFY mid 3 -> egy",
    "TRANSPORT ala 2 -> ice",
    "OVERRUN mid -> egy",
    "BUILD ind",
    "BUILD bra sao",
    "LOAD n1 3",
    "LOAD n1 armour",
    "UNLOAD n1",
    "SAIL n1 nao",
    "SAIL n1 bra sao",
    "INVADE bra n1 n2",
    "INVADE bra n1 WITH ven 4",
    "ENGAGE nao blue n1 n2",
    "ALLY blue",
    "UNALLY blue",
    "STACK n1 blue",
    "UNSTACK n1",
    "ARMOUR gre 1 -> que",
    "FIGHTER ala 1 -> que",
    "STANDING dice 1 mid",
    "STANDING navies stay",
    "STANDING fighters retreat",
    "STANDING fighters retreat ice -> sca",
    "STANDING losses fighters armies",
    "PASS",
    "WAIT",
    "CLEAR",
)

Group = tuple[Kind, int | None]


def _place_kind(territory: str, count: int, kind: Literal["army", "armour", "fighter"] | None) -> RiskOrder:
    return Place(territory, count) if kind is None or kind == "army" else PlaceUnits(territory, count, kind)


def _party(source: str, *groups: Group) -> Party:
    counts = dict(groups)
    if len(counts) < len(groups):
        refuse("named-twice", "name each kind once")
    return Party(source, counts.get("army", 0), counts.get("armour", 0), counts.get("fighter", 0))


def _limits(*limits: tuple[str, int]) -> Limits:
    if len(dict(limits)) < len(limits):
        refuse("named-twice", "give each of UNTIL, ROLLS, DICE and ADVANCE at most once")
    return Limits(**dict(limits))


def _load(navy: str, count: int | None, kind: Kind | None) -> Load:
    if kind == "fighter":
        refuse("no-cargo", "a navy carries armies or armour; fighters move by FIGHTER")
    if kind == "armour" and count not in (1, None):
        refuse("overloaded", "a navy carries 1 armour", Load(navy, 1, "armour"))
    return Load(navy, 1, "armour") if kind == "armour" else Load(navy, count)


def _engage(sea: str, player: str, navies: tuple[str, ...], limits: Limits) -> orders.Engage:
    order = orders.Engage(sea, player, navies, limits.rolls, limits.until)
    if limits != Limits(limits.until, limits.rolls):
        refuse("unreadable", "only UNTIL and ROLLS limit a battle at sea", order)
    return order


def _standing_retreat(
    kind: Literal["navy", "fighter"], retreats: bool, territory: str | None, havens: tuple[str, ...] | None
) -> RiskOrder:
    order = orders.StandingRetreat(kind, retreats, territory)
    if havens and (kind, retreats) != ("fighter", True):
        refuse("unreadable", "only fighters that retreat can be told where to go", order)
    return replace(order, havens=havens) if havens else order


def _shift(kind: type[Shift], move: Move) -> Shift:
    return kind(move.source, move.count, move.target)


_BUILDERS: Builders = {
    **COMMON_BUILDERS,
    "end": End,
    "army": lambda: "army",
    "armour": lambda: "armour",
    "fighter": lambda: "fighter",
    "navy": lambda: "navy",
    "place_kind": _place_kind,
    "build": orders.Build,
    "attack": Attack,
    "attack_count_first": lambda count, source, target, limits: Attack(Party(source, count), target, limits),
    "overrun": orders.Overrun,
    "party": _party,
    "group": lambda count, kind: (kind or "army", count),
    "limits": _limits,
    "until": lambda count: ("until", count),
    "rolls": lambda count: ("rolls", count),
    "dice": lambda count: ("dice", count),
    "advance": lambda count: ("advance", count),
    "fortify": lambda move: _shift(orders.Fortify, move),
    "transport": lambda move: _shift(orders.Transport, move),
    "move_armour": lambda move: _shift(orders.Armour, move),
    "move_fighter": lambda move: _shift(orders.Fighter, move),
    "load": _load,
    "load_armour": lambda navy: Load(navy, 1, "armour"),
    "unload": orders.Unload,
    "sail": orders.Sail,
    "invade": orders.Invade,
    "engage": _engage,
    "stack": orders.Stack,
    "unstack": orders.Unstack,
    "ally": orders.Ally,
    "unally": orders.Unally,
    "navies": lambda *navies: navies,
    "parties": lambda *parties: parties,
    "standing_dice": orders.StandingDice,
    "standing_retreat": _standing_retreat,
    "havens": lambda *havens: havens,
    "standing_losses": lambda *kinds: orders.StandingLosses(kinds),
    "max": lambda: None,
    "retreat": lambda: True,
    "stay": lambda: False,
}


class RiskNotation(OrderParser[RiskOrder]):
    def spell(self, order: RiskOrder, names: Names) -> str:
        if isinstance(order, orders.NamesPlayer):
            order = replace(order, player=names.get(order.player, order.player))
        return str(order)


NOTATION = RiskNotation("risk", "world", _BUILDERS, EXAMPLES, RiskInterpreter)
