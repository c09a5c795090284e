"""`pbmserv.suggest`, and views written as positions."""

import msgspec
import pytest

import pbmserv
from pbmserv.engine.dice import Dice
from pbmserv.engine.options import read_options
from pbmserv.engine.view import COLOURS, NEUTRAL
from pbmserv.games import GAMES
from tests.harness import START

NAMES = dict(zip(COLOURS, ("ann", "bob", "cy", "dee", "eve", "fay"), strict=True))
BOARD = {"mid": ["ann", 8], "ind": ["ann", 3], "egy": ["bob", 3], "chi": ["bob", 4], "ukr": ["cy", 2]}
POSITION = {"phase": "move", "board": BOARD}


def play(name, seats, options, turns, seed="programs"):
    """Every seat plays by what it is sent. Yields each position, with the state that it was made from."""
    game, dice = GAMES[name], Dice(seed)
    rules, state = game.rules, game.rules.start(seats, read_options(game.rules.options, options), dice, START)
    for _ in range(turns):
        for seat in rules.progress(state).waiting:
            position = msgspec.to_builtins(game.position_of(rules.view(state, seat), NAMES))
            position = msgspec.json.decode(msgspec.json.encode(position))
            yield position, state
            text = pbmserv.suggest(position, NAMES[seat], seed=seed)
            submitted = rules.submit(state, seat, game.notation.read(text, NAMES), dice, START, False)
            assert not submitted.refused, (text, submitted.refused)
            state = submitted.state
        assert not rules.progress(state).waiting
        state = rules.close(state, dice, START)


@pytest.mark.parametrize(
    ("game", "seats", "options", "turns"),
    [
        ("simrisk", 2, {"moves": 1}, 3),
        ("simrisk", 4, {"fog": "full", "teams": 2}, 2),
        ("risk", 3, {}, 12),
        ("risk", 4, {"enhanced": True, "navies": True, "regional": True, "fog": "full"}, 30),
        ("junior", 3, {}, 12),
    ],
)
def test_a_program_plays_whole_turns_from_its_views(game, seats, options, turns):
    for position, state in play(game, seats, options, turns):
        whole = {code: [NAMES.get(held.owner, NEUTRAL), held.armies] for code, held in state.board.items()}
        seen = {code: held for code, held in position["board"].items() if held != [None, None]}
        assert seen.items() <= whole.items()
        assert "fog" in options or seen == whole
        assert set(position["hands"]) <= {position["seat"]}
        assert pbmserv.adjudicate(position)["refused"] == {}


def test_the_seed_decides_and_the_rivals_orders_do_not():
    orders = pbmserv.suggest(POSITION, "ann", seed="one")
    told = POSITION | {"orders": {"bob": "egy 3 -> mid"}, "board": dict(reversed(BOARD.items()))}
    assert pbmserv.suggest(told, "ann", seed="one") == orders
    assert pbmserv.parse(orders).read == tuple(orders.splitlines())
    assert len({pbmserv.suggest(POSITION, "ann", seed=str(seed)) for seed in range(6)}) > 1


def test_in_fog_it_knows_only_what_its_seat_sees():
    fogged = POSITION | {"options": {"fog": "full"}}
    near, far = (fogged | {"board": BOARD | {"naf": ["bob", armies]}} for armies in (1, 90))
    assert pbmserv.suggest(near, "ann") == pbmserv.suggest(far, "ann")


@pytest.mark.parametrize(
    ("position", "player", "words"),
    [
        (POSITION, "zed", '"zed", who has nothing on the board'),
        (POSITION | {"phase": "attack"}, "ann", "this is no position"),
        (POSITION | {"board": {"mid": [None]}}, "ann", "this is no position"),
        (POSITION | {"game": "chess"}, "ann", '"game" must be one of'),
        ({"game": "risk", "player": "bob", "phase": "attack", "board": BOARD}, "ann", 'the turn of "bob"'),
    ],
)
def test_what_is_wrong_is_named(position, player, words):
    with pytest.raises(pbmserv.PbmservError, match=words):
        pbmserv.suggest(position, player)
