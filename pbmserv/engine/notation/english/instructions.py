"""Tells whether a writer asks something of his own armies, in words that no pattern of an order has.

`attempts` knows the shapes of orders. This goes by who speaks, and of what, so that no new shape is lost.
"""

import re

from pbmserv.engine.notation.english.sketches import Sketch
from pbmserv.engine.notation.tokens import WORD

_MOST_STRANGE_WORDS = 2
_NOBODY = frozenset({"me", "us", "mine", "what", "where"})
_READER = frozenset({"you", "u", "you can"})
_HAVING = frozenset({"have", "i've", "we've", "i've got", "we've got", "ive", "ive got", "got"})
_WANTING = _HAVING | {"need", "needs", "wants", "does"}
# `I only have 2 left in Peru`, `Peru will have 5`
_HELD = re.compile(r"[aw]*h[aw]*9[aw]*it(?!-)|th9a*$")
# Verbs that no order has, but that tell armies what to do.
_OTHER_COMMANDS = frozenset({"protect", "guard", "abandon", "leave", "keep", "get", "secure", "empty"})
_RENEWING = frozenset({"again", "keep", "more", "another"})


def is_an_instruction(sketch: Sketch) -> bool:
    if not sketch.words or sketch.has("_LATER", "_IDIOM", "_PAST"):
        return False
    if _is_a_bare_command(sketch):
        return True
    pairs = list(zip(sketch.words, sketch.letters, strict=True))
    marks = "".join(mark for word, mark in pairs if word.text not in _NOBODY and word.kind != "_BE")
    telling = {word.text for word, mark in pairs if mark == "h"}
    if "9" in marks and ("t" in marks or ("n" in marks and not sketch.has("_BE"))):
        return not _is_of_another(sketch, marks) and _asks_for_a_count(sketch, marks, telling)
    if not marks or set(marks) & set("omh") or sketch.has("_BE", "_NEGATION"):
        return False
    if sketch.has("ATTACK", "_ROLL") and any(term.text in _RENEWING for term in sketch.terms):
        return "w" not in marks[1:]
    first = sketch.words[0]
    if marks[0] == "v" and sketch.has("_THEM", "_MINE", "_CARDS", "_UNITS"):
        return True
    is_told_to = marks[0] in "uv" or first.text in _OTHER_COMMANDS or first.kind == "_SOME"
    return is_told_to and "t" in marks and first.text != "go"


def _is_of_another(sketch: Sketch, marks: str) -> bool:
    """Whether somebody else is the subject. `You can put 3 in Peru` may be said to the server."""
    if sketch.words[0].kind == WORD and re.match(r"[wn]+\??[hduv]", sketch.letters):
        return True
    subject = re.split("[t9uv]", sketch.letters)[0]
    others = [word.text for word, mark in zip(sketch.words, subject, strict=False) if mark == "o"]
    is_to_server = set(others) <= _READER and bool(re.match("[^t9hd]*[uv]", marks))
    return not set(others) <= _NOBODY and not is_to_server


def _asks_for_a_count(sketch: Sketch, marks: str, telling: set[str]) -> bool:
    """Of the writer's own words with a place and a count: whether they may ask, and do not only tell."""
    if marks.count("t") > 1 and sketch.has("_FROM", "_WITH"):
        return True
    if not (telling <= _WANTING or sketch.has("_HEDGE")) or marks.count("w") > _MOST_STRANGE_WORDS:
        return False
    if set(marks) & set("om"):
        return "v" in marks
    return not (telling and telling <= _HAVING and _HELD.match(marks) and not sketch.has("_FOR"))


def _is_a_bare_command(sketch: Sketch) -> bool:
    """True of `attack Bob`, `cash in`, `same again` and `put them where you like`, whatever else they say."""
    first, *rest = sketch.words[sketch.words[0].kind == "_INFINITIVE" :]
    if first.kind == "PUT":
        return bool(rest) and rest[0].kind in ("_THEM", "_MINE")
    if first.text in ("same", "repeat"):
        return not set(sketch.letters[1:]) & set("t9o") and not sketch.has(WORD)
    if first.kind == "TRADE":
        return first.text.endswith(" in") and not rest
    return first.text in ("attack", "invade") and bool(rest) and rest[0].kind == WORD
