"""The words that orders need for themselves, and that a player's map therefore cannot have."""

from functools import cache

from pbmserv.bundled import bundled
from pbmserv.engine.notation.english.terms import vocabulary
from pbmserv.engine.notation.grammar import load_grammar
from pbmserv.engine.notation.phrases import COURTESIES
from pbmserv.engine.view import COLOURS, NEUTRAL

# Table talk, framing and the mail commands are found before any grammar is asked.
_AROUND_ORDERS = """show press endpress propose accept reject resign draw undo help stop turn board game map
    maps team teams bot bots list join open move watch rules password confirm subscribe unsubscribe"""


@cache
def reserved_words() -> frozenset[str]:
    """Every keyword of every game, and every word that plain English gives a meaning by itself."""
    grammars = (
        load_grammar(path.stem) for path in bundled("grammar").glob("*.lark") if path.stem != "common"
    )
    keywords = (word for grammar in grammars for word in grammar.keywords)
    english = (phrase for phrase in vocabulary().phrases if " " not in phrase)
    return frozenset((*keywords, *english, *COURTESIES, *COLOURS, NEUTRAL, *_AROUND_ORDERS.split()))
