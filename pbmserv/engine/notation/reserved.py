"""The words that orders need for themselves, and that a player's map therefore cannot have."""

from functools import cache

from pbmserv.bundled import bundled
from pbmserv.engine.notation.english.terms import vocabulary
from pbmserv.engine.notation.grammar import load_grammar
from pbmserv.engine.notation.phrases import COURTESIES
from pbmserv.engine.view import COLOURS, NEUTRAL

# Table talk, framing and the mail commands are found before any grammar is asked.
_AROUND_ORDERS = """show press endpress propose accept reject resign draw undo help stop turn board game map
    maps team teams bot bots list join open move watch rules password confirm subscribe unsubscribe
    round runde ronde turno tour zug"""
_OF_TALK = frozenset({"_MEASURE", "_LABEL", "_TIME", "_IDIOM", "_HAS", "_SAID", "_SIDE"})


@cache
def reserved_words() -> frozenset[str]:
    """Every keyword of every game, and every word that plain English gives a meaning by itself."""
    grammars = (
        load_grammar(path.stem) for path in bundled("grammar").glob("*.lark") if path.stem != "common"
    )
    keywords = (word for grammar in grammars for word in grammar.keywords)
    english = (phrase for phrase in vocabulary().phrases if " " not in phrase)
    return frozenset((*keywords, *english, *COURTESIES, *COLOURS, NEUTRAL, *_AROUND_ORDERS.split()))


@cache
def words_of_orders() -> frozenset[str]:
    """The reserved words, less those that only show a sentence to be talk."""
    talk = {phrase for phrase, (kind, _) in vocabulary().phrases.items() if kind in _OF_TALK}
    return reserved_words() - (talk - {"turn"}) - set(COLOURS)
