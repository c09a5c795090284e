"""In bots' games, changing all that a seat cannot see changes nothing that the rules tell it."""

from random import Random

import pytest
from msgspec.structs import replace

from benchmarks.risk_games import NOW
from pbmserv.club.boards.orders import script_of
from pbmserv.engine import fog
from pbmserv.engine.dice import Dice
from pbmserv.engine.options import read_options
from pbmserv.engine.teams import side_of
from pbmserv.engine.view import PUBLIC
from pbmserv.games import GAMES
from tests.games.risk.games import EVERYTHING

WILD_ORDERS = {
    "simrisk": ("{land} 2", "{own} 999 -> {land}", "{land} 1 -> {own}", "{own} 1 -> {land}", "attack {land}"),
    "risk": (
        *("{land} 2", "{own} all -> {land}", "{land} 1 -> {own}", "attack {land}", "OVERRUN {own} -> {land}"),
        *("TRANSPORT {own} 1 -> {land}", "FORTIFY {own} 1 -> {land}", "ARMOUR {own} 1 -> {land}"),
        *("FIGHTER {own} 1 -> {land}", "BUILD {land}", "SAIL {navy} {sea}", "SAIL {navy} {land}"),
        *("INVADE {land} {navy}", "ENGAGE {sea} {player} {navy}", "STACK {navy} {player}", "LOAD {navy} 1"),
        "STANDING fighters retreat -> {land}",
    ),
}


def turns_of(game, seats, options, seed, turns):
    """Each state in which a player is to order, with him and his bot's orders."""
    rules, dice = game.rules, Dice(seed)
    state = rules.start(seats, read_options(rules.options, options), dice, NOW)
    while state.winners is None and rules.progress(state).turn <= turns:
        while waiting := rules.progress(state).waiting:
            orders = game.bot(rules.view(state, waiting[0]), dice)
            yield state, waiting[0], orders
            state = rules.submit(state, waiting[0], script_of(orders), dice, NOW, False).state
        state = rules.close(state, dice, NOW)


def twin_of(state, hidden, rivals, luck, is_light):
    """The state with other armies, owners and navies in the hidden places, and other cards in these hands."""
    navies = getattr(state, "navies", {})
    tied = {*getattr(state, "units", ()), *(navy.port for navy in navies.values())}
    lands = [code for code in state.board if code in hidden and code not in tied]
    sources = lands if is_light else luck.sample(lands, len(lands))
    changed = {
        code: replace(state.board[source], armies=luck.randint(1, 30))
        for code, source in zip(lands, sources, strict=True)
    }
    twin = replace(state, board=state.board | changed, hands=state.hands | dict.fromkeys(rivals, ("jok",)))
    afloat = {name: navy for name, navy in navies.items() if (navy.port or navy.sea) not in hidden}
    return replace(twin, navies=afloat) if navies else twin


def hidden_in(view):
    return {*view.unseen, *view.fog.seas}


def wild_script(game, view, orders, luck):
    """The bot's script, with a line or two about places anywhere."""
    lines = [game.notation.spell(order, {}) for order in orders]
    own = [code for code, held in view.board.items() if held.owner == view.seat]
    for _ in range(luck.randint(0, 2)):
        line = luck.choice(WILD_ORDERS[game.name]).format(
            own=luck.choice(own),
            land=luck.choice([*view.unseen, *view.board]),
            sea=luck.choice([*view.fog.seas, *(navy.sea for navy in view.navies), "nao"]),
            navy=luck.choice([f"n{luck.randint(1, 8)}", *(navy.name for navy in view.navies)]),
            player=luck.choice(view.standings).player,
        )
        lines.insert(luck.randint(len(lines) // 2, max(len(lines) - 1, 0)), line)
    script = game.notation.read("\n".join(lines), {row.player: row.player for row in view.standings})
    return game.notation.settle(script, lambda: view)


def check_twins(name, seats, options, seed, turns):
    game, luck, is_light = GAMES[name], Random(seed), options["fog"] == "light"
    rules = game.rules

    def seen(state, viewer):
        """Who is ready is no secret, and a rival's orders may not fit the twin."""
        view = rules.view(state, viewer)
        return replace(view, progress=replace(view.progress, waiting=()))

    def answer(state, seat, script):
        submitted = rules.submit(state, seat, script, Dice("same"), NOW, False)
        return submitted.refused, seen(submitted.state, seat)

    for state, seat, orders in turns_of(game, seats, options, seed, turns):
        onlooker = luck.choice([PUBLIC, *state.players])
        view = seen(state, onlooker)
        rivals = set(state.players) - set(side_of(state.teams, onlooker))
        twin = twin_of(state, hidden_in(view), rivals & set(state.alive), luck, is_light)
        assert seen(twin, onlooker) == view
        view = rules.view(state, seat)
        script, hidden = wild_script(game, view, orders, luck), hidden_in(view)
        refused, after = told = answer(state, seat, script)
        # A navy may see a sea on its way, and sail on or sink.
        if refused or not view.shows_seas:
            hidden &= hidden_in(after)
        else:
            for length in range(1, len(script.lines) + 1):
                hidden &= hidden_in(answer(state, seat, replace(script, lines=script.lines[:length]))[1])
        assert answer(twin_of(state, hidden, (), luck, is_light), seat, script) == told


@pytest.mark.parametrize(
    ("name", "seats", "options", "turns"),
    [
        ("simrisk", 5, {"fog": "full", "continents": "sole"}, 12),
        ("simrisk", 6, {"fog": "light", "teams": 3}, 8),
        ("risk", 6, {"fog": "full", "teams": 3, **EVERYTHING}, 20),
        ("risk", 4, {"fog": "light", **EVERYTHING}, 20),
    ],
)
def test_views_refusals_and_results_owe_nothing_to_what_is_hidden(name, seats, options, turns):
    check_twins(name, seats, options, "twins", turns)


def test_a_planted_leak_of_totals_is_found(monkeypatch):
    veil = fog.Sight.veil
    monkeypatch.setattr(
        fog.Sight, "veil", lambda sight, view: replace(veil(sight, view), standings=view.standings)
    )
    with pytest.raises(AssertionError):
        check_twins("risk", 3, {"fog": "light"}, "planted", 2)
