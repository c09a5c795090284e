"""What a seat has to do, and how to write it."""

from collections import Counter

from pbmserv.engine.cards import best_set, set_value
from pbmserv.engine.holdings import front_line, held_by, owner_of
from pbmserv.engine.maps import load_map
from pbmserv.engine.maps.choosing import USUAL_MAP
from pbmserv.engine.maps.examples import examples_on
from pbmserv.engine.narration.blocks import (
    CLEAR,
    PASS_PLACING,
    SECOND_MAIL,
    WAIT,
    Example,
    ends_after,
    explained,
    how_to_order,
    how_to_order_briefly,
)
from pbmserv.engine.narration.voice import Voice
from pbmserv.engine.orders import Cards, End, Place
from pbmserv.engine.teams import in_turn_order, mates_of
from pbmserv.engine.view import Names
from pbmserv.games.risk.narrator.naming import pieces
from pbmserv.games.risk.rules import orders
from pbmserv.games.risk.rules.actions.deploying import shortfalls
from pbmserv.games.risk.rules.actions.dispatch import deploy
from pbmserv.games.risk.rules.actions.movement import spare, transport_allowance
from pbmserv.games.risk.rules.options import is_on
from pbmserv.games.risk.rules.state import RiskView, Turn
from pbmserv.games.risk.rules.table import Table
from pbmserv.games.risk.rules.views import state_seen
from pbmserv.prose.document import Block, Heading, Paragraph
from pbmserv.prose.words import armies, listed

_SCRIPT = (
    "The lines run in order, and the answer shows every roll. You may send more mails until you end"
    " your turn. If any line is refused, none runs."
)
_FORMS: dict[str, list[Example]] = {
    "overrun": [("OVERRUN mid -> egy", "one exchange, a die for every five")],
    "navies": [
        ("BUILD bra sao", "while placing: a navy for 3 armies"),
        ("LOAD n1 3", "in your port"),
        ("SAIL n1 nao", "3 points a turn"),
        ("INVADE naf n1", "sail there and land"),
        ("ENGAGE nao blue n1", "a battle at sea; name your foe"),
    ],
    "regional": [
        ("gre 3 + 1 armour + 1 fighter -> ice", "special units join by name"),
        ("ARMOUR gre 1 -> que", "two steps, or one and attack"),
        ("FIGHTER ala 1 -> que", "four steps, or three and attack"),
    ],
}
_STANDING: dict[str, Example] = {
    "navies": (orders.StandingRetreat("navy", retreats=False), "navies in port help to defend"),
    "regional": (orders.StandingRetreat("fighter", retreats=True), "fighters fly to safety"),
}


def task(view: RiskView) -> str:
    turn = view.turn
    if turn is None:
        return f"Place {armies(view.due.get(view.seat or '', 0))}"
    return f"Place {_unplaced(turn)}, then play your turn" if turn.has_unplaced else "Finish your turn"


def instructions(view: RiskView, names: Names, brief: bool = False) -> list[Block]:
    if view.seat not in view.progress.alive or view.progress.winners is not None:
        return []
    if view.turn is None:
        return _opening(view)
    # Good placements in turn 1 have taught him nothing of a whole turn.
    brief = brief and view.round > 1
    if view.turn.player != view.seat or view.turn.ended:
        return [] if brief else _off_turn(view, view.turn, names)
    examples, rules = _whole_turn(Table(state_seen(view), view.turn)), _placing_rules(view, view.turn)
    blocks = how_to_order_briefly(examples, *rules) if brief else how_to_order(examples, *rules, _SCRIPT)
    if view.progress.teams:
        blocks.append(Paragraph(_team_play(view, names, brief)))
    if isinstance(rounds := view.options["turns"], int):
        blocks.append(Paragraph(ends_after(rounds - view.round, "round")))
    if forms := [form for switch, forms in _FORMS.items() if is_on(view.options, switch) for form in forms]:
        number = view.next_navies.get(view.turn.player, view.navies_built + 1)
        naming = f" The next navy built will be n{number}." if view.shows_seas else ""
        lines = examples_on(load_map(view.map), [str(order) for order, _ in forms], load_map(USUAL_MAP))
        shown = explained([(line, "" if brief else form[1]) for line, form in zip(lines, forms, strict=True)])
        blocks += [Paragraph(f"This board also has orders of these forms.{naming}"), shown]
    return blocks


def _team_play(view: RiskView, names: Names, brief: bool) -> str:
    """Who plays next, which decides whom it pays to give armies."""
    order = [each for each in in_turn_order(view.progress.teams, ()) if each in view.progress.alive]
    own = order.index(str(view.seat))
    next_up = f"Next to play: {', then '.join(names[each] for each in (*order[own + 1 :], *order[:own]))}."
    word = "TRANSPORT" if is_on(view.options, "transport") else "FORTIFY"
    return next_up if brief else f"You cannot attack a mate, but may give him armies with {word}. {next_up}"


def what_is_left(view: RiskView, turn: Turn, advises: bool = True) -> str:
    if turn.has_unplaced:
        rules = _placing_rules(view, turn) if advises else []
        return " ".join([f"You still have {_unplaced(turn)} to place.", *rules])
    game_map = load_map(view.map)
    held = held_by(game_map, view.board, turn.player)
    side = (turn.player, *mates_of(view.progress.teams, turn.player))
    reached = {near for code in held if spare(view.board[code]) for near in game_map.borders[code]}
    is_friendly = [owner_of(view.board, code) in side for code in reached]
    choices = [] if turn.regrouped or all(is_friendly) else ["attack"]
    if is_on(view.options, "transport"):
        room = transport_allowance(len(held)) - turn.regrouped
        choices += [f"transport up to {armies(room)}"] if room > 0 and reached else []
    elif not turn.regrouped and any(is_friendly):
        choices.append("fortify once")
    may = f"You may still {listed(choices, 'or')}. " if choices else ""
    return f"{may}The others are waiting until you {'send END to finish' if advises else 'end your turn'}."


def _unplaced(turn: Turn) -> str:
    return pieces({"army": turn.left, **Counter(unit.kind for unit in turn.awards)})


def _opening(view: RiskView) -> list[Block]:
    seat, game_map = str(view.seat), load_map(view.map)
    stronghold = (
        front_line(game_map, view.board, seat, mates_of(view.progress.teams, seat))
        or held_by(game_map, view.board, seat)
    )[0]
    placement = (
        Place(stronghold, (view.due[seat] + 1) // 2),
        f"more armies in {game_map.territories[stronghold].name}",
    )
    rule = "Everybody places at once, in secret, on his own territories. After that you play one at a time."
    return how_to_order([placement, PASS_PLACING, WAIT, CLEAR], rule, SECOND_MAIL)


def _off_turn(view: RiskView, turn: Turn, names: Names) -> list[Block]:
    examples: list[Example] = [(orders.StandingDice(1), "defend with one die")]
    examples += [example for switch, example in _STANDING.items() if is_on(view.options, switch)]
    words = (
        f"It is {Voice(None, names).whose(turn.player)} turn, and you need do nothing. Your armies defend"
        " themselves. To change how, reply at any time with a standing order:"
    )
    return [Heading("While you wait"), Paragraph(words), explained(examples)]


def _whole_turn(table: Table) -> list[Example]:
    """A script that he could send as it stands."""
    board = table.board
    base = max(table.front_line() or table.held(), key=lambda code: board[code].armies)
    examples = _deployment(table, base) if table.turn.deploying else []
    foreign = [code for code in table.map.borders[base] if not table.is_friendly(code)]
    if foreign and board[base].armies > 1 and not table.turn.regrouped:
        target = min(foreign, key=lambda code: board[code].armies if code in board else 0)
        limits = orders.Limits(until=2 if board[base].armies > 3 else None)
        remark = "attack, and stop with 2 left" if limits.until else "attack with all but one"
        examples.append((orders.Attack(orders.Party(base, None), target, limits), remark))
    return [*examples, *_regrouping(table, base), (End(), "the next player's turn begins")]


def _deployment(table: Table, base: str) -> list[Example]:
    examples: list[Example] = []

    def show(remark: str, *line: orders.Deploying) -> None:
        for order in line:
            deploy(table, order)
        examples.append((", ".join(map(str, line)), remark))

    while cards := best_set(table.map, table.hands.get(table.player, ()), table.held()):
        show(f"trade this set for {set_value(table.map, cards)} more", Cards(cards))
    awards = Counter(table.turn.awards)
    for home in dict.fromkeys(unit.home for unit in awards):
        best = _best_first(table, home)[0]
        units = [orders.PlaceUnits(best, awards[unit], unit.kind) for unit in awards if unit.home == home]
        show(f"from {table.map.continents[home].name}", *units)
    for home, missing in shortfalls(table, {}).items():
        if placements := _spread(table, home, min(missing, table.turn.left)):
            show(f"the bonus of {table.map.continents[home].name}", *placements)
    if table.turn.left:
        show(f"more armies in {table.map.territories[base].name}", Place(base, table.turn.left))
    return examples


def _best_first(table: Table, continent: str) -> list[str]:
    """His territories there: those on a front before the rest, and the stronger before the weaker."""
    front = table.front_line()
    held = filter(table.holds, table.map.members[continent])
    return sorted(held, key=lambda code: (code not in front, -table.board[code].armies))


def _spread(table: Table, continent: str, owed: int) -> list[Place]:
    """Placements that meet a continent's `-spread`, in as few territories as may be."""
    placements = []
    for code in _best_first(table, continent):
        count = min(owed, table.map.continents[continent].spread - table.turn.placed.get(code, 0))
        if count > 0:
            placements.append(Place(code, count))
            owed -= count
    return placements


def _regrouping(table: Table, base: str) -> list[Example]:
    transports = table.is_on("transport")
    sources = [
        code
        for code in (table.held() if transports else table.map.entrances[base])
        if code != base and table.holds(code) and table.board[code].armies > 1
    ]
    if not sources or table.turn.regrouped:
        return []
    if transports:
        remark = f"any distance, up to {transport_allowance(len(table.held()))} a turn"
        return [(orders.Transport(sources[0], 1, base), remark)]
    return [
        (orders.Fortify(sources[0], table.board[sources[0]].armies - 1, base), "one move, after the attacks")
    ]


def _placing_rules(view: RiskView, turn: Turn) -> list[str]:
    if not turn.deploying:
        return []
    table = Table(state_seen(view), turn)
    owed = [
        f"{table.map.continents[code].name} needs {missing}"
        f" (counting at most {table.map.continents[code].spread} a territory)"
        for code, missing in shortfalls(table, {}).items()
    ]
    return [f"A continent's bonus must be spread over it: {listed(owed)}."] if owed else []
