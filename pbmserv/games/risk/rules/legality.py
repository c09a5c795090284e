"""What the options and the map forbid, whatever stands on the board."""

from collections.abc import Sequence

from pbmserv.engine.maps import GameMap
from pbmserv.engine.maps.choosing import map_of
from pbmserv.engine.options import Options
from pbmserv.engine.orders import no_border
from pbmserv.engine.vetting import RefusalError
from pbmserv.games.risk.rules import orders
from pbmserv.games.risk.rules.actions.deploying import refusal
from pbmserv.games.risk.rules.actions.land import ATTACK_DICE, DEFENCE_DICE
from pbmserv.games.risk.rules.options import is_on
from pbmserv.games.risk.rules.orders import Limits, Party, RiskOrder, Shift
from pbmserv.games.risk.rules.routes import by_air
from pbmserv.games.risk.rules.state import NAVY_HOLD, STEPS


def check_legal(order: RiskOrder, options: Options) -> None:
    """Raise RefusalError for an order that this board's options or the map never allow."""
    _check_options(order, options)
    game_map = map_of(options)
    if isinstance(order, Shift):
        _check_shift(game_map, order)
    elif isinstance(order, orders.Attack | orders.Overrun | orders.Invade):
        _check_attack(order, options)
    elif isinstance(order, orders.StandingDice):
        _check_dice(order.count, DEFENCE_DICE, options)
    elif isinstance(order, orders.StandingRetreat):
        _check_havens(game_map, order.territory, order.havens or ())
    elif isinstance(order, orders.StandingLosses):
        _check_named_once([orders.PLURALS[kind] for kind in order.kinds])
    if isinstance(order, orders.Naval):
        _check_naval(game_map, order)


def parties_of(order: RiskOrder) -> Sequence[Party]:
    if isinstance(order, orders.Attack):
        return (order.party,)
    return order.parties if isinstance(order, orders.Invade) else ()


def _check_options(order: RiskOrder, options: Options) -> None:
    if isinstance(order, orders.Fortify) and is_on(options, "transport"):
        mend = orders.Transport(order.source, order.count, order.target)
        raise RefusalError(
            "option-off", f"on this board TRANSPORT takes the place of FORTIFY; write {mend}", mend
        )
    retreating = order.kind if isinstance(order, orders.StandingRetreat) else None
    needs = {
        "transport": isinstance(order, orders.Transport),
        "overrun": isinstance(order, orders.Overrun),
        "navies": isinstance(order, orders.Naval) or retreating == "navy",
        "regional": isinstance(order, orders.PlaceUnits | orders.Armour | orders.Fighter)
        or retreating == "fighter"
        or (isinstance(order, orders.Load) and order.kind == "armour")
        or any((party.armour, party.fighters) != (0, 0) for party in parties_of(order))
        or (isinstance(order, orders.StandingLosses) and not is_on(options, "navies")),
    }
    for switch, is_needed in needs.items():
        if is_needed and not is_on(options, switch):
            mend_text = "FORTIFY moves armies here" if switch == "transport" else "leave it out"
            raise RefusalError("option-off", f"that needs -{switch}, which this board lacks; {mend_text}")


def _check_shift(game_map: GameMap, order: Shift) -> None:
    if order.source == order.target:
        raise RefusalError("same-territory", f"that starts and ends in {order.source}; name where it goes")
    if isinstance(order, orders.Fortify):
        _check_border(game_map, order.source, order.target)
    elif isinstance(order, orders.Armour):
        _check_range(
            order, game_map.steps_through(order.source, game_map.territories)[order.target], STEPS["armour"]
        )
    elif isinstance(order, orders.Fighter):
        _check_landing(game_map, order.source, order.target)
        _check_range(order, by_air(game_map, order.source)[order.target], STEPS["fighter"])


def _check_landing(game_map: GameMap, source: str, target: str) -> None:
    if target not in by_air(game_map, source):
        home = game_map.continents[game_map.continent_of(source)].name
        raise RefusalError("out-of-continent", f"fighters in {source} can land only in {home}")


def _check_havens(game_map: GameMap, territory: str | None, havens: Sequence[str]) -> None:
    _check_named_once(havens)
    if territory in havens:
        raise RefusalError("same-territory", f"they retreat out of {territory}; name where they go")
    if territory:
        for haven in havens:
            _check_landing(game_map, territory, haven)


def _check_range(order: Shift, steps: int, most: int) -> None:
    if steps > most:
        raise RefusalError(
            "too-far", f"{order.target} is {steps} steps from {order.source}; the most in a turn is {most}"
        )


def _check_attack(order: orders.Attack | orders.Overrun | orders.Invade, options: Options) -> None:
    game_map = map_of(options)
    if isinstance(order, orders.Overrun):
        _check_border(game_map, order.source, order.target)
        return
    for party in parties_of(order):
        _check_border(game_map, party.source, order.target)
    _check_named_once([party.source for party in parties_of(order)])
    _check_rolls(order.limits)
    _check_dice(order.limits.dice, ATTACK_DICE, options)
    if isinstance(order, orders.Attack):
        party = order.party
        if (party.armies, party.armour) == (0, 0) and party.fighters != 0:
            raise RefusalError("fighters-alone", "fighters cannot attack alone; send an army or armour too")


def _check_naval(game_map: GameMap, order: orders.Naval) -> None:
    match order:
        case orders.Build(territory, sea):
            _check_coast(game_map, territory, sea)
            if sea is None and len(seas := game_map.seas_of(territory)) > 1:
                mends = [orders.Build(territory, each) for each in seas]
                reason = f"{territory} is on {len(seas)} seas; write {' or '.join(map(str, mends))}"
                raise RefusalError("which-sea", reason, *mends)
        case orders.Sail(_, place, sea) if place not in game_map.seas:
            _check_coast(game_map, place, sea)
        case orders.Load(_, count, kind) if (count or 0) > (NAVY_HOLD if kind == "army" else 1):
            raise RefusalError("overloaded", f"a navy carries at most {NAVY_HOLD} armies, or 1 armour")
        case orders.Invade(target, navies):
            _check_coast(game_map, target, None)
            _check_named_once(navies)
        case orders.Engage(_, _, navies, rolls):
            _check_named_once(navies)
            _check_rolls(Limits(rolls=rolls))


def _check_border(game_map: GameMap, source: str, target: str) -> None:
    if target not in game_map.borders[source]:
        raise refusal(no_border(game_map, source, target))


def _check_coast(game_map: GameMap, territory: str, sea: str | None) -> None:
    seas = game_map.seas_of(territory)
    if not seas:
        raise RefusalError("no-coast", f"{territory} has no coast; choose a territory that has")
    if sea is not None and sea not in seas:
        raise RefusalError("no-coast", f"{territory} is not on {sea}; it is on {' and '.join(seas)}")


def _check_dice(count: int | None, most: int, options: Options) -> None:
    if count == 0:
        raise RefusalError("no-dice", "at least one die must be rolled; write 1 or more")
    if count is not None and count > most and not is_on(options, "bigdice"):
        raise RefusalError(
            "too-many-dice", f"without -bigdice the most is {most} dice; write {most} or fewer"
        )


def _check_rolls(limits: Limits) -> None:
    if limits.rolls == 0:
        raise RefusalError("no-dice", "ROLLS 0 would roll nothing; write 1 or more, or leave the line out")


def _check_named_once(names: Sequence[str]) -> None:
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise RefusalError("named-twice", f"{twice} is named twice; name it once")
