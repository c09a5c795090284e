"""Words for other players, for a draw and for an earlier turn, typed without the manual."""

import pytest

from tests.club.table import heard, only

FOUR = "ann bob cy dan"
LONG = "@Bob I have been thinking about this for a while, and you really ought to"


def readers(site):
    return [user for user in FOUR.split() if heard(site, user, "press")]


def test_words_that_plainly_address_someone_are_press(site, start):
    table = start(FOUR, "-teams=2")
    for line, wanted, words in [
        ("@Bob I'm heading to Africa", "bob", "I'm heading to Africa"),
        ("team: I have nothing left lol", "bob", "I have nothing left lol"),
        ("Tell Cy: I'll go for North America", "cy", "I'll go for North America"),
        ("please tell dan that I give up", "dan", "I give up"),
        ("To Cy and Dan: truce?", "cy dan", "truce?"),
        ("@all good luck", "bob cy dan", "good luck"),
        (f"{LONG}\nleave me in peace", "bob", "ought to leave me in peace"),
    ]:
        answer = table.order("ann", line)
        assert (answer.kind, readers(site)) == ("info", wanted.split()), answer
        assert words in only(site, wanted.split()[0]).words


def test_doubtful_words_get_their_press_line_and_hold_nothing_up(site, start):
    table = start(FOUR, "-teams=2")
    for line in [
        "Bob: Cy looks weak",
        "Bob, I'll go for North America",
        "@Bob hello. @Cy go away",
        "Tell Bob and Cy will know",
        "team: mid 4 -> egy",
        "@Bob I will attack Egypt with 4",
    ]:
        receipt = table.order("ann", f"{line}\nPASS")
        assert "orders received" in receipt.subject and "ENDPRESS" in receipt.words, receipt
        assert readers(site) == [] and "ann" not in table.waiting
    offered = receipt.text.partition("this:\n\n| ")[2].partition("\n\n")[0].replace("\n| ", " ")
    table.order("ann", offered)
    assert readers(site) == ["bob"]


def test_an_order_that_runs_on_from_such_words_is_refused_and_not_sent(site, start):
    table = start(FOUR)
    land = table.lands_of("ann")[0]
    for text in (f"{LONG}\n{land} 1", f"@Bob good luck. {land} 1", f"Bob:\n{land} 1"):
        receipt = table.order("ann", text)
        assert "may be an order" in receipt.words and readers(site) == [] and "ann" in table.waiting
    assert "Your words" not in table.order("ann", f"Ann: {land} 1").words
    assert "orders received" in table.order("ann", f"@Bob hi\n{land} 1").subject
    assert land not in only(site, "bob").words.partition("hi")[2].split()


def test_words_that_the_board_forbids_hold_nothing_up(start):
    table = start(FOUR, "--press=none")
    assert "allows no press" in table.order("ann", "@Bob hello\nPASS").words
    assert "ann" not in table.waiting


@pytest.mark.parametrize(("words", "status"), [("ok, agreed", "over"), ("No way!", "active")])
def test_a_draw_in_plain_words_waits_for_a_yes(site, start, words, status):
    table = start()
    assert "no orders found" in table.order("ann", words).subject
    site.reply(table.order("bob", "shall we call it a draw?"), "yes")
    question = site.reply(only(site, "ann"), words)
    assert "the draw?" in question.subject and table["status"] == "active"
    site.reply(question, "yes")
    assert table["status"] == status and not (
        status == "active" and "Nobody" not in table.order("ann", "ACCEPT").words
    )


def test_giving_up_as_a_team_is_asked_about(start):
    assert "only your own seat" in start(FOUR, "-teams=2").order("ann", "we give up, gg").words


def test_an_earlier_turn_is_shown_as_he_saw_it_and_a_lapsed_order_is_told(site, start):
    table = start(FOUR, "-fog")
    table.order("ann", "Narnia 3 -> egy")
    table.expire()
    assert "no mend came in time: Narnia 3 -> egy" in site.latest("ann").words
    assert "Narnia" not in site.latest("bob").words
    shown = table.order("ann", "SHOW turn 1").words
    assert "as turn 1 began" in shown and "ann has" in shown
    assert "turns 1 to 2" in table.order("ann", "show me turn 9").words
    assert '"SHOW turn 1"' in site.mail("ann", "simrisk show 1 turn 1").words


def test_light_fog_counts_everyones_territories(site, start):
    start("ann bob", "-fog=light")
    assert "bob (blue): 21 territories ==" in site.latest("ann").words
