from collections import Counter

import msgspec
import pytest

from benchmarks import junior_games
from pbmserv.engine.dice import Dice
from pbmserv.engine.options import RulesError
from pbmserv.engine.view import NEUTRAL, PUBLIC, Arrow, Holding
from pbmserv.games.junior import GAME
from pbmserv.games.junior.notation import NOTATION
from pbmserv.games.junior.rules.battle import chance_to_win, fight
from pbmserv.games.junior.rules.options import MAP
from pbmserv.games.junior.rules.state import Foreseen, JuniorView, Placed
from tests.games.junior.table import Table


def test_each_player_has_three_armies_on_his_colour_and_the_rest_hold_one_neutral():
    state = Table(colours="Yellow,red").state
    assert state.players == ("yellow", "red")
    for code, land in MAP.territories.items():
        from_card = code == state.turn.card and land.colour == "yellow"
        expected = (
            Holding(land.colour, 3 + from_card) if land.colour in state.players else Holding(NEUTRAL, 1)
        )
        assert state.board[code] == expected


def test_colours_not_chosen_are_dealt():
    deals = {Table(3, str(seed), colours="green").state.players for seed in range(8)}
    assert len(deals) > 3
    assert all(deal[0] == "green" and len(set(deal)) == 3 for deal in deals)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"colours": "red,pink"}, "choose from red"),
        ({"colours": "red,red"}, "same colour"),
        ({"colours": "red,blue,green"}, "3 colours for 2 players"),
        ({"clock": "soon"}, "length of time"),
        ({"clock": "0"}, "at least 1m"),
        ({"seats": 7}, "2 to 6 players"),
    ],
)
def test_a_wrong_set_up_is_refused(given, cause):
    with pytest.raises(RulesError, match=cause):
        Table(**given)


@pytest.mark.parametrize(("clock", "seconds"), [(None, 300), ("7d", 28 * 3600), ("60", 600)])
def test_a_turn_may_take_a_sixth_of_the_clock(clock, seconds):
    assert Table(clock=clock).progress.seconds_allowed == seconds


def test_every_card_is_drawn_once_before_the_deck_is_shuffled_again():
    table, cards = Table(), []
    for _ in range(48):
        cards.append(table.state.turn.card)
        table.close()
    assert sorted(cards[:24]) == sorted(cards[24:]) == sorted(MAP.territories)
    assert cards[:24] != cards[24:]


def test_end_leaves_nobody_waiting_and_each_turn_has_its_own_number():
    table = Table(colours="yellow,red")
    table.send("can 1")
    assert (table.progress.phase, table.progress.waiting) == ("attack", ("yellow",))
    table.send("END")
    assert (table.progress.turn, table.progress.waiting) == (1, ())
    assert table.send("can -> usa").refused[0].code == "not-your-turn"
    table.close()
    assert (table.progress.turn, table.progress.phase, table.progress.waiting) == (2, "deploy", ("red",))


def test_at_the_deadline_the_server_places_the_army():
    table = Table(colours="yellow,red")
    table.close()
    assert table.state.last.events[-1] == Placed("ala", 1, "server")


def test_a_refused_mail_rolls_no_die_and_starts_no_clock():
    table = Table(colours="yellow,red")
    before = table.state.board, table.dice.counter
    assert table.send("usa 1\nusa -> ven\nusa -> chi").effect == "nothing"
    assert table.send("ven 1", "red").effect == "nothing"
    assert (table.state.board, table.dice.counter) == before
    assert table.state.first_order_at is None


def test_the_clock_runs_from_the_first_order_and_the_round_is_played_out():
    table = Table(3, colours="yellow,red,blue")
    table.state = GAME.rules.edit(table.state, "chi", "red", 1)
    for _ in range(3):
        table.close(after_minutes=60)
    table.send("END")
    for minutes in (10, 10, 9, 1):
        table.close(minutes)
    assert (table.progress.acting, table.state.turn.seconds_left) == (("red",), 0)
    table.close()
    assert table.progress.winners is None
    table.close()
    assert (table.progress.winners, table.progress.waiting) == (("red",), ())
    assert table.state.final_battle is None


def test_level_players_bring_all_their_armies_to_the_last_battle():
    table = Table()
    table.send("END")
    table.close()
    table.close(after_minutes=30)
    armies = {row.player: row.armies for row in GAME.rules.view(table.state, PUBLIC).standings}
    assert table.state.final_battle.armies == armies
    assert len(table.progress.winners) == 1


def test_the_die_for_moves_is_shown_to_its_player_alone():
    table = Table(colours="yellow,red")
    table.send("can 1\nMOVE can 9 -> ala")
    own, other, public = (GAME.rules.view(table.state, seat) for seat in ("yellow", "red", PUBLIC))
    assert own.turn.move_die in range(1, 7) and own.turn.notes
    assert (public.turn.move_die, public.turn.moves_left, public.turn.notes) == (0, 0, ())
    assert msgspec.structs.replace(other, seat=None) == public


def test_the_map_shows_the_last_turn():
    table = Table(colours="yellow,red")
    table.send("usa 1\nMOVE can 1 -> usa\nusa -> ven\nEND")
    table.close()
    view = GAME.rules.view(table.state, PUBLIC)
    sent = table.state.last.events[-1].attackers
    assert view.arrows == (Arrow("yellow", "can", "usa", 1), Arrow("yellow", "usa", "ven", sent, "attack"))
    assert view.battles == ("ven",) and view.placed["usa"] >= 1


def test_a_preview_gives_odds_for_whoever_holds_the_territory():
    public = GAME.rules.view(Table(colours="yellow,red").state, PUBLIC)
    result = GAME.rules.preview(
        public, NOTATION.read("ven 1\nbra -> naf\nnaf -> egy\nMOVE per 2 -> ven\nEND", {})
    )
    # One army goes on a 1 and wins half the time; else two go and win three times in four.
    assert Foreseen("bra", "naf", round(100 * (1 / 6 * 1 / 2 + 5 / 6 * 3 / 4))) in result.view.turn.events
    assert [line.number for line in result.refused] == [3]
    assert (result.view.board["ven"], result.view.board["naf"]) == (Holding("red", 6), Holding(NEUTRAL, 1))


def test_the_odds_agree_with_real_battles():
    dice = Dice("odds")
    wins = Counter(bool(fight((min(dice.roll(1)[0], 4), 3), dice)[0][0]) for _ in range(3000))
    assert wins[True] / 3000 == pytest.approx(chance_to_win(5, 3), abs=0.03)


def test_a_territory_that_the_master_emptied_falls_without_a_fight():
    table = Table(colours="yellow,red")
    table.state = GAME.rules.edit(table.state, "ven", None, 0)
    table.send("usa 1\nusa -> ven")
    assert table.state.board["ven"].owner == "yellow"
    assert table.state.turn.events[-1].rolls == ()


@pytest.mark.parametrize(
    "edit", [("ont", "red", 1), ("can", "green", 1), ("can", "red", 1000), ("arg", None, 0)]
)
def test_an_impossible_edit_is_refused(edit):
    state = Table(colours="yellow,red").state
    for code in ("ven", "per", "bra"):
        state = GAME.rules.edit(state, code, "yellow", 1)
    with pytest.raises(RulesError):
        GAME.rules.edit(state, *edit)


def test_bots_finish_games_in_every_way_with_no_invariant_broken():
    ends = [list(junior_games.play(seed))[-1] for seed in range(10)]
    assert len(set(map(junior_games.ending, ends))) == 3
    for state in ends:
        view = GAME.rules.view(state, state.winner)
        assert msgspec.json.decode(msgspec.json.encode(view), type=JuniorView) == view
