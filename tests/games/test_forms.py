"""Orders by taps: whatever is offered the rules accept, and whatever the rules have is offered."""

from random import Random
from typing import get_args

import pytest
from msgspec.structs import replace

from benchmarks.risk_games import NOW
from pbmserv.club.boards.orders import script_of
from pbmserv.engine.dice import Dice
from pbmserv.engine.forms.tapping import Tapping
from pbmserv.engine.options import read_options
from pbmserv.engine.orders import Clear
from pbmserv.engine.view import PUBLIC, Holding, Navy
from pbmserv.games import GAMES
from pbmserv.games.risk.rules.orders import Ally, RiskOrder
from pbmserv.games.risk.rules.state import Unit
from tests.games.risk.games import EVERYTHING, NAMES, midgame

AUSTRALIA = "mal red 1, ngu red 1, wau red 1, eau red 1, sia blue 2"


class Thumb:
    """Taps a draft together, as the page does."""

    def __init__(self, game, state, seat="red", on_trust=False):
        self.game, self.state, self.seat, self.on_trust = GAMES[game], state, seat, on_trust
        view = self.game.rules.view(state, PUBLIC if on_trust else seat)
        self.view, self.names = replace(view, seat=seat), {row.player: row.player for row in view.standings}
        self.follow([])

    def follow(self, orders):
        self.draft = self.game.forms(self.view, orders, self.names, self.on_trust)
        return self

    def type(self, text):
        script = self.game.notation.read(text.replace("; ", "\n"), NAMES)
        assert not script.unreadable
        return self.follow([line.order for line in script.lines])

    @property
    def lines(self):
        return "; ".join(map(str, self.draft.orders))

    @property
    def forms(self):
        return [form.label for form in Tapping(self.draft).forms]

    def open_to(self, form, *picks):
        tapping = Tapping(self.draft, form, picks)
        assert (tapping.form.label, len(tapping.picked)) == (form, len(picks))
        return [choice.key for choice in tapping.choices]

    def tap(self, form, *keys):
        tapping = Tapping(self.draft, form, keys[:-1])
        [choice] = (choice for choice in tapping.choices if choice.key == keys[-1])
        orders, self.selected = tapping.added(tapping.take(choice))
        return self.follow(orders)

    def knob(self, label):
        return next(knob for knob in self.draft.knobs(self.selected) if knob.label == label)

    def turn(self, label, value):
        knob = self.knob(label)
        assert knob.least <= value <= knob.most
        return self.follow(self.draft.turned(self.selected, knob, value))

    def tap_at_random(self, luck):
        if forms := self.forms:
            tapping, order = Tapping(self.draft, luck.choice(forms)), None
            while order is None:
                order = tapping.take(luck.choice(tapping.choices))
            orders, self.selected = tapping.added(order)
            self.follow(orders)
            if knobs := [knob for knob in self.draft.knobs(self.selected) if knob.least < knob.most]:
                knob = luck.choice(knobs)
                self.turn(knob.label, luck.randint(knob.least, knob.most))

    def send(self, dice=None):
        """The rules must accept it all, and the lines must read back as the same orders."""
        orders, notation = self.draft.orders, self.game.notation
        text = "\n".join(notation.spell(order, {}) for order in orders)
        assert [line.order for line in notation.read(text, self.names).lines] == list(orders)
        assert not any(row.fault for row in self.draft.rows), self.draft.rows
        sent = self.game.rules.submit(self.state, self.seat, script_of(orders), dice or Dice("x"), NOW, False)
        assert not sent.refused, (self.lines, sent.refused)
        return sent.state


def started(game, seats=2, seed="taps", **options):
    rules = GAMES[game].rules
    return rules.start(seats, read_options(rules.options, options), Dice(seed), NOW)


def marching(**armies):
    state = started("simrisk")
    board = {
        code: Holding("red", armies[code]) if code in armies else Holding("blue", 1) for code in state.board
    }
    return replace(state, board=board, phase="move", turn=2, due={})


@pytest.mark.parametrize(
    ("game", "seats", "options", "turns"),
    [
        ("simrisk", 2, {}, 6),
        ("risk", 2, EVERYTHING, 8),
        ("simrisk", 4, {"teams": 2, "fog": "full"}, 5),
        ("risk", 4, {"teams": 2, "navies": True, "fog": "light"}, 7),
        ("junior", 3, {}, 9),
    ],
)
def test_the_rules_accept_whatever_random_taps_make(game, seats, options, turns):
    state, luck, dice = started(game, seats, **options), Random(1), Dice("taps")
    rules = GAMES[game].rules
    for _ in range(turns):
        for seat in rules.progress(state).acting:
            on_trust = "fog" not in options and not rules.view(state, seat).hand and luck.random() < 0.4
            thumb = Thumb(game, state, seat, on_trust)
            for _ in range(10):
                thumb.tap_at_random(luck)
            state = thumb.follow([*thumb.draft.orders, thumb.draft.words()[0].order]).send(dice)
        state = rules.close(state, dice, NOW)


def test_every_order_of_classic_risk_can_be_tapped():
    navies = {
        "n1": Navy("n1", "red", "nao", "naf"),
        "n2": Navy("n2", "red", "nao"),
        "n3": Navy("n3", "blue", "nao"),
        "n4": Navy("n4", "red", "nao"),
    }
    state = midgame(
        f"{AUSTRALIA}, naf red 20, egy blue 2, eaf blue 1, bra blue 1, weu blue 1",
        {"navies": True, "regional": True, "overrun": True},
        left=3,
        hands={"red": ("sib", "jok", "jok")},
        navies=navies,
        navies_built=4,
        standing={"blue": (Ally("red"),)},
    )
    turn = replace(state.turn, awards=(Unit("armour", "AU"), Unit("fighter", "AU")))
    thumb = Thumb("risk", replace(state, turn=turn))
    thumb.tap("Build navy", "mal", "ino").tap("Cards", "sib jok jok").tap("Place", "mal").turn("Armies", 10)
    assert [word.label for word in thumb.draft.words()] == ["Pass"] and "Attack" not in thumb.forms
    thumb.tap("Place armour", "wau").tap("Place fighters", "ngu")
    thumb.tap("Move armour", "wau", "mal").tap("Fly fighters", "ngu", "mal")
    thumb.tap("Load armour", "n5").tap("Unload", "n5").tap("Stack", "n2", "blue").tap("Unstack", "n2")
    thumb.tap("Attack", "mal", "sia").turn("Rolls", 3).turn("Dice", 2).turn("Move in", 4).turn("Armies", 8)
    thumb.tap("Fortify", "mal", "ngu").tap("Sail", "n5", "sia")
    thumb.tap("Load", "n1").turn("Armies", 2)
    # These are tapped after the fortifying, and must run before it.
    thumb.tap("Sea battle", "n2", "blue").turn("Navy n4", 0).tap("Overrun", "naf", "eaf")
    thumb.tap("Defence", "Dice", "At most 1", "naf").tap("Defence", "Navies", "Stay", "all")
    thumb.tap("Defence", "Losses", "Fighters", "The rest as usual").tap("Allies", "Let blue")
    thumb.tap("Defence", "Fighters", "Retreat to…", "mal", "ngu", "wau", "enough")
    assert thumb.lines == (
        "CARDS sib jok jok; BUILD mal ino; mal 10; wau 1 armour; ngu 1 fighter; ARMOUR wau all -> mal; "
        "FIGHTER ngu all -> mal; LOAD n5 armour; UNLOAD n5; STACK n2 blue; UNSTACK n2; "
        "mal 8 + all armour + all fighters -> sia ROLLS 3 DICE 2 ADVANCE 4; ENGAGE nao blue n2; "
        "OVERRUN naf -> eaf; FORTIFY mal all -> ngu; SAIL n5 sia; LOAD n1 2; STANDING dice 1 naf; "
        "STANDING navies stay; STANDING losses fighters; ALLY blue; STANDING fighters retreat mal -> ngu wau"
    )
    thumb.send()
    tapped = {type(order) for order in thumb.draft.orders}

    far = replace(state, standing={}, options=state.options | {"transport": True})
    thumb = Thumb("risk", far, on_trust=True).tap("Place", "naf").turn("Armies", 3).tap("Load", "n1")
    thumb.tap("Invade", "n1", "bra").turn("From North Africa: armies", 5).tap("Transport", "naf", "bra")
    thumb.tap("Allies", "No longer blue")
    assert thumb.lines == "naf 3; LOAD n1 3; INVADE bra n1 WITH naf 5; TRANSPORT naf 1 -> bra; UNALLY blue"
    thumb.send()
    tapped |= {type(order) for order in thumb.draft.orders}
    words = (*thumb.draft.words(), *Thumb("risk", started("risk")).draft.words())
    assert set(get_args(RiskOrder)) - tapped - {type(word.order) for word in words} == {Clear}


def test_a_navy_is_paid_for_from_what_is_left_to_place():
    thumb = Thumb("risk", midgame("naf red 1, egy blue 1", {"navies": True}, left=7)).type("BUILD naf nao")
    assert "4 left to place" in Tapping(thumb.draft).question.prompt
    assert thumb.tap("Place", "naf").knob("Armies").most == 4


def test_a_spread_deployment_cannot_all_go_in_one_place():
    thumb = Thumb("risk", midgame(AUSTRALIA, {"spread": True}, left=5)).tap("Place", "mal")
    assert thumb.knob("Armies").most == 4
    assert thumb.turn("Armies", 4).open_to("Place") == ["ngu", "wau", "eau"]
    assert "-spread needs" in thumb.type("mal 5").draft.rows[0].fault


def test_there_is_no_second_fortify():
    thumb = Thumb("risk", midgame("afg red 5, ura red 5, ind blue 1")).tap("Fortify", "afg", "ura")
    assert "Fortify" not in thumb.forms
    assert "only once" in thumb.type("FORTIFY afg 1 -> ura; FORTIFY ura 1 -> afg").draft.rows[1].fault


def test_armies_that_have_all_gone_cannot_go_again():
    for game, state, form in (
        ("risk", midgame("afg red 9, chi blue 1, ind blue 1"), "Attack"),
        ("simrisk", marching(afg=9, ala=1), "March"),
    ):
        thumb = Thumb(game, state).type("afg all -> chi")
        assert "afg" not in thumb.open_to(form)
        second = thumb.type("afg all -> chi; afg 4 -> ind").draft.rows[1]
        assert second.fault or "would be skipped" in second.warning


def test_a_second_attack_may_make_sure_of_a_territory():
    thumb = Thumb("risk", midgame("afg red 4, mon red 4, chi blue 2, ala blue 1")).tap("Attack", "afg", "chi")
    first, second = thumb.tap("Attack", "mon", "chi").draft.rows
    assert first.note.startswith("66% to win") and second.note.startswith("only if it is not yours")
    assert thumb.draft.shown.board["chi"] == Holding("blue", 2)


def test_a_march_keeps_one_at_home_or_warns_that_it_does_not():
    thumb = Thumb("simrisk", marching(afg=5, ura=1)).tap("March", "afg", "chi")
    assert (thumb.lines, thumb.draft.rows[0].warning) == ("afg 4 -> chi", "")
    assert "leaves Ural empty" in thumb.tap("March", "ura", "sib").draft.rows[1].warning
    _, relieved, emptied = thumb.tap("March", "afg", "ura").turn("Stay behind", 0).draft.rows
    assert not relieved.warning and "leaves Afghanistan empty" in emptied.warning


def test_a_second_march_shares_the_armies_of_the_first():
    thumb = Thumb("simrisk", marching(ont=18)).tap("March", "ont", "que").tap("March", "ont", "alb")
    assert thumb.lines == "ont 9 -> que; ont 8 -> alb"
    assert thumb.turn("Armies", 12).lines == "ont 5 -> que; ont 12 -> alb"
    assert thumb.turn("Armies", 10).tap("March", "ont", "eus").lines.endswith("ont 10 -> alb; ont 2 -> eus")
    assert thumb.turn("Armies", 15).lines == "ont 1 -> que; ont 1 -> alb; ont 15 -> eus"
    assert "leaves Ontario empty" in thumb.turn("Armies", 16).draft.rows[0].warning
    thumb.send()


def test_a_receipt_offers_an_attack_only_if_there_is_one_to_make():
    for armies, offer in ((1, "You may still fortify once."), (2, "You may still attack or fortify once.")):
        state = midgame(f"mal red {armies}, ngu red 1, wau red 1, eau red 5, sia blue 2")
        assert offer in str(GAMES["risk"].narrator.receipt(GAMES["risk"].rules.view(state, "red"), NAMES))


def test_junior_moves_stop_at_the_die_which_only_its_owner_is_told():
    state = started("junior")
    seat = state.turn.player
    with_die = {die: replace(state, turn=replace(state.turn, move_die=die, moves_left=die)) for die in (1, 5)}
    thumb = Thumb("junior", with_die[1], seat)
    home = thumb.open_to("Place")[0]
    way = home, thumb.tap("Place", home).open_to("Move", home)[0]
    assert thumb.tap("Move", *way).knob("Armies").most == 1 and "Move" not in thumb.forms

    strangers = [
        Thumb("junior", each, seat, True).tap("Place", home).tap("Move", *way) for each in with_die.values()
    ]
    [rows] = {tuple(thumb.turn("Armies", 3).draft.rows) for thumb in strangers}
    assert "if the die in your mail" in rows[1].warning


def test_signed_out_he_names_his_cards_and_is_not_told_whether_he_has_them():
    state = midgame("naf red 1, egy blue 1", left=3)
    for hand in (("sib", "jok", "jok"), ("ala", "nwt", "gre")):
        thumb = Thumb("risk", replace(state, hands={"red": hand}), on_trust=True)
        thumb.tap("Cards", "jok", "jok", "sib")
        assert "13 left to place" in Tapping(thumb.draft).question.prompt and "Cards" not in thumb.forms


def test_in_fog_a_draft_tells_nothing_of_what_is_unseen_and_shows_no_guess():
    def drafted(hidden):
        board = f"ala red 9, kam blue 1, nwt blue 1, alb blue 1, mon blue 2, jap blue {hidden}"
        thumb = Thumb("risk", midgame(board, {"fog": "full"})).tap("Attack", "ala", "kam")
        return thumb.tap("Attack", "kam", "jap").draft

    weak, strong = drafted(1), drafted(50)
    assert (weak.rows, weak.shown) == (strong.rows, strong.shown)
    assert weak.rows[1].note.startswith("the fog hides") and "jap" not in weak.shown.board
