"""A board in fog, by mail: starting it, its master, its previews and its end."""

import pytest

import pbmserv
from tests.commands.steps import position

GAMES = pytest.mark.parametrize("game", ["simrisk", "risk"])


def hidden_from(site, user):
    """A territory of another's that this user's report lists in the fog."""
    listed = site.latest(user).words.partition("In the fog:")[2]
    return listed.partition("(")[2][:3]


def master(site, action, user="carl", game="simrisk"):
    return site.command(user, f"{game} master 1 USER PASS {action}")


@pytest.fixture
def foggy(reused):
    def set_up(site):
        site.signup("carl")
        site.start("ann bob bot bot bot bot", "-fog --master=carl")

    return reused.after("foggy", set_up)


@pytest.mark.parametrize(
    ("words", "fog"),
    [
        ("ann bob -fog", "full"),
        ("-fog ann bob", "full"),
        ("ann bob -fog light", "light"),
        ("ann bob –Fog = Light.", "light"),
        ("ann bob -fog=off", None),
    ],
)
def test_ways_to_ask_for_fog(club, words, fog):
    assert club.mail("ann", f"simrisk challenge {words}").kind == "info"
    assert club.export()["options"].get("fog") == fog


def test_an_unknown_kind_of_fog_is_refused(club):
    assert "write light or full" in club.mail("ann", "simrisk challenge ann bob -fog=thick").words


def test_onlookers_see_no_position(foggy):
    for words in (foggy.latest("carl").words, foggy.mail("ann", "simrisk show 1").words):
        assert "onlookers see only" in words
        assert "ann (red): still in the game" in words
        assert " has " not in words.partition("== The board ==")[2]
    assert "fog" in master(foggy, "predict").words
    assert position(foggy).rated


def test_an_edit_is_told_in_full_only_to_those_who_see_it(foggy):
    code = hidden_from(foggy, "ann")
    assert f"edited {code} to hold 77 armies of bob" in master(foggy, f"edit {code} bob 77").words
    assert f"{code} now holds 77 armies of bob" in foggy.latest("bob", "notice").words
    for words in (foggy.latest("ann", "notice").words, foggy.mail("ann", "simrisk history 1").words):
        assert "edited one territory" in words
        assert code not in words.split()
        assert "77" not in words


def test_an_edit_that_is_refused_for_a_hidden_reason_is_announced(foggy):
    held = [code for code, (owner, _) in position(foggy).board.items() if owner == "bob"]
    answer = foggy.command("carl", "simrisk master 1 USER PASS", "\n".join(f"edit {code} 0" for code in held))
    assert (answer.kind, "last territory" in answer.words) == ("error", True)
    assert any(
        "tried an edit that the rules refused" in mail.words for mail in foggy.news if mail.to[:3] == "ann"
    )


def test_only_a_player_can_preview_and_only_what_he_sees(foggy):
    code = hidden_from(foggy, "ann")
    own = next(code for code, (owner, _) in position(foggy).board.items() if owner == "ann")
    answer = foggy.mail("ann", "simrisk preview 1", f"{own} 3\n{code} 2")
    assert f"the fog hides {code}" in answer.words
    assert "(+3)" in answer.words
    assert "only a player" in foggy.mail("carl", f"simrisk preview 1 {own} 3").words


def test_a_preview_goes_to_the_seats_own_address_alone(foggy):
    elsewhere = dict.fromkeys(("Reply-To", "Cc"), "bob@example.org")
    foggy.mail("ann", "simrisk preview 1 mid 1", headers=elsewhere)
    assert [(mail.to, mail["Cc"]) for mail in foggy.news] == [("ann@example.org", None)]


@pytest.mark.parametrize(
    ("topic", "words"), [("fog of war", "his own corner"), ("teams", "side against side")]
)
def test_the_manual_has_both(club, topic, words):
    assert words in club.mail("ann", f"help {topic}").words


@GAMES
def test_the_fog_lifts_when_the_game_ends_and_the_record_verifies(club, game):
    club.start("ann bob bot", "-fog --master=carl", game)
    while position(club).turn < 4:
        for user in ("ann", "bob"):
            if (text := club.bot_orders(user)) is not None:
                club.order(user, text)
    assert "In the fog" in club.latest("ann").words
    assert len(club.export()["board"]) > 35
    master(club, "draw", game=game)
    history = club.mail("carl", f"{game} history 1")
    for mail in (club.latest("ann"), club.latest("carl"), club.mail("carl", f"{game} show 1#2"), history):
        assert "In the fog" not in mail.words
        assert "still in the game" not in mail.words
    assert "Before turn 2: ann" in history.words
    [attached] = history.message.iter_attachments()
    assert b'"kind":"close"' in attached.get_content()
    pbmserv.verify(attached.get_content().decode())
