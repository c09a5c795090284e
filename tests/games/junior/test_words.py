import re
from functools import cache

from benchmarks.junior_games import play
from pbmserv.engine.dice import Dice
from pbmserv.engine.positions import FixedDice
from pbmserv.engine.view import PUBLIC
from pbmserv.games.junior import GAME
from pbmserv.games.junior.notation import NOTATION
from pbmserv.prose.document import Bullets, Verbatim
from tests.games.junior.table import Table

NAMES = {"yellow": "ann", "red": "bob"}


def prose(blocks):
    lists = (block.items if isinstance(block, Bullets) else [block] for block in blocks)
    return [item.text for items in lists for item in items if not isinstance(item, Verbatim)]


@cache
def states():
    return [state for seed in (0, 1, 3, 5) for state in play(seed)]


@cache
def all_prose():
    views = (GAME.rules.view(state, seat) for state in states() for seat in (PUBLIC, *state.players[:2]))
    tellers = (GAME.narrator.instructions, GAME.narrator.story, GAME.narrator.receipt)
    return {text for view in views for tell in tellers for text in prose(tell(view, NAMES))}


def test_a_receipt_tells_every_roll_and_the_loser_hears_what_he_lost():
    table = Table(colours="yellow,red")
    table.send("usa 1")
    table.state = GAME.rules.edit(GAME.rules.edit(table.state, "ven", "red", 1), "usa", "yellow", 3)
    table.dice = FixedDice([5, 3, 3, 1, 2, 6, 4, 1])
    table.send("usa -> ven\nven -> per\nEND")
    assert prose(GAME.narrator.receipt(GAME.rules.view(table.state, "yellow"), NAMES)) == [
        "You attacked Venezuela with armies from United States. The die showed 5. One had to stay home. "
        "So 2 armies went to fight 1.",
        "You rolled 3. bob rolled 3. A tie!",
        "You rolled 1. bob rolled 2. You lost one.",
        "You rolled 6. bob rolled 4. bob lost one.",
        "You won Venezuela! 1 army marched in.",
        "This line did not happen: Venezuela has just one army, and it must stay home.",
        "Your turn is over. Well played!",
    ]
    table.close()
    assert (
        prose(GAME.narrator.story(GAME.rules.view(table.state, "red"), NAMES))[0]
        == "Oh no! ann took Venezuela from you."
    )


def test_the_receipt_of_a_refused_mail_does_not_retell_the_one_before():
    table = Table(colours="yellow,red")
    table.send("usa 1")
    table.send("usa -> chi")
    assert prose(GAME.narrator.receipt(GAME.rules.view(table.state, "yellow"), NAMES))[0].startswith(
        "Please try again"
    )


def test_only_the_winner_is_told_well_done():
    state = next(state for state in states() if state.winner)
    praised = [
        seat
        for seat in state.players
        if "Well done" in prose(GAME.narrator.story(GAME.rules.view(state, seat), NAMES))[-1]
    ]
    assert praised == [state.winner]


def test_a_preview_says_that_it_is_pretend_and_gives_the_odds():
    public = GAME.rules.view(Table(colours="yellow,red").state, PUBLIC)
    pretend, odds = prose(
        GAME.narrator.preview(GAME.rules.preview(public, NOTATION.read("bra -> naf", {})).view, NAMES)
    )
    assert "pretend" in pretend
    assert "71 times out of 100" in odds


def test_the_examples_in_a_report_can_be_sent_as_they_stand():
    for state in (state for state in states() if not state.turn.ended):
        blocks = GAME.narrator.instructions(GAME.rules.view(state, state.turn.player), NAMES)
        text = "\n".join(line for block in blocks if isinstance(block, Verbatim) for line in block.lines)
        result = GAME.rules.submit(
            state, state.turn.player, NOTATION.read(text, {}), Dice("any"), None, False
        )
        assert (result.effect, result.state.turn.notes, result.state.turn.ended) == ("ran", (), True), text


def test_sentences_and_words_are_short():
    for text in all_prose():
        assert max(len(sentence.split()) for sentence in re.split(r"[.!?:] ", text)) <= 17, text
        assert max(map(len, re.findall(r"\b[a-z]+", text))) <= 8, text


def test_no_line_of_prose_reads_as_an_order_wherever_it_is_wrapped():
    # Texts that differ only in a die are alike for this purpose.
    texts = {re.sub(r"\d+", "2", text) for text in all_prose()}
    tails = {" ".join(words[start:]) for words in map(str.split, texts) for start in range(len(words))}
    # The last word of `Well done!` ends a turn, but never begins a line: its sentence is too short to wrap.
    assert [tail for tail in tails if NOTATION.read(tail, {}).lines] == ["done!"]
    assert [text for text in texts if NOTATION.read(text, {}).unreadable] == []
