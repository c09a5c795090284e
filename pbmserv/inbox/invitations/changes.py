"""Reads what an organiser changes in his offer, in plain words or as options.

A clause counts only if all of it is understood, so that "not classic" never chooses classic. One that seems
to ask for something else is kept as unread, and he is asked before anyone is invited on the wrong terms.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from difflib import get_close_matches

from pbmserv.engine.maps.choosing import SHIPPED
from pbmserv.inbox.invitations.phrases import (
    BOT,
    SEASON_PHRASES,
    Changes,
    Effect,
    Phrase,
    add_address,
    all_phrases,
    maps_in,
    unmistakable_phrases,
    zone_phrases,
)
from pbmserv.prose.yes_or_no import yes_or_no

_LINES_READ, _CHARACTERS_READ = 20, 500

_SIGN_OFF = re.compile(
    r"(?:cheers|(?:many )?thanks|thank you|(?:\w+ )?regards|best(?: wishes)?|love|yours|sincerely"
    r"|ta)(?:\W+\w+)?\W*"
)
_CLAUSE_END = re.compile(r"[,;!?]|[.:](?!\w)| [-–—] |(?=\bbut\b)")
# It ends no clause: "add my brother: sam@example.org".
_COLON_BEFORE_ADDRESS = re.compile(r":(?= \S+@)")
# These may stand around a change without altering it.
_FILLER = re.compile(
    r"""\b(?:yes|yeah|yep|ok|okay|sure|please|pls|thanks|thank\ you|cheers|great|good|fine|perfect|sounds
    |looks|go\ ahead|and|but|also|too|plus|then|so|oh|actually|just|only|maybe|though|instead|rather|as\ well
    |now|i'd|i'll|i'm|i|we'd|we'll|we|you|us|it's|it|that|this|them|the|an?|of|for|to|with|in|on|at\ most|at
    |as|be|is|are|let'?s|let|can|could|shall|should|would|will|like|want|wanted|meant|mean|said|prefer|think|make|do|play|use|have
    |give|go|try|set|put|keep|switch|change|add|invite|ask|include|throw|need|enough|better|each|everyone|all
    |up|send|game|risk|rules|version|mode|variant|one|turned|enabled?|max|limit|about
    |dice|list|faster|slower|numbers)\b|[\W_]""",
    re.VERBOSE,
)
_ASKS_FOR_SOMETHING = re.compile(
    rf"""^but\b(?!\ (?:i|my)\b)
    |^(?:and\ |please\ |yes\ )*(?:make|use|add|invite|with|only)\b
        (?!:|$|\ (?:it\ so|them|everyone|all|away|pleasure|the\ (?:default|usual)))
    |\b(?:change|switch|instead|remove|drop|without|except|(?<!n't\ )wait|wrong|hold\ off|turns?|deadlines?
        |maps?|rules|variant|version|mode|faster|slower|quicker|shorter|longer|hours?|days|weeks|teams?
        |fog|against|versus|vs|dice|cards|seats?|not\ play\w*|master|run\ the|limit|pause|be\ able
        |(?:can|could)\ (?:we|you|i)|{BOT.replace(" ", "[ ]")})\b|@""",
    re.VERBOSE,
)
_ON_SOMETHING = re.compile(r"(?:\w+ ){0,2}on (?:the )?[\w-]+(?: [\w-]+)?")
_ADDS = re.compile(r"\b(?:add|invite|ask|include|forgot|also|too|as well|plus)\b")
_ADDS_SOMEONE = re.compile(
    r"(?:(?:can|could|will|would|you|we|please|and|also) )*(?:add|invite|ask|include) (?:him|her|them)"
    r"(?: too| as well| please)*"
)
_NEGATION = re.compile(r"\b(?:not|no|never|don'?t|instead|wrong)\b")
_DENIED = re.compile(r"\b(?:not|no|never|don'?t|instead|wrong|without)\b[^,.;!?]*$")
# Stands in a line for the phrase of that number, as a character for private use.
_MARKS = 0xE000
_MARK = re.compile("[\ue000-\uf8ff]")


def read_changes(
    lines: Sequence[str],
    names: Sequence[str] = (),
    is_userid: Callable[[str], bool] = lambda _: False,
    writer: str = "",
    is_season: bool = False,
    maps: Sequence[str] = SHIPPED,
) -> Changes:
    """`names` are the lower-case ways of naming those in the offer, and `writer` is his own name."""
    changes = Changes()
    phrases = [
        *SEASON_PHRASES * is_season,
        *all_phrases(names, maps_in(" ".join(_own_words(lines, writer)), maps)),
    ]
    is_adding = True
    for line in _own_words(lines, writer):
        marked, found = _mark_phrases(_COLON_BEFORE_ADDRESS.sub("", line), [*phrases, *zone_phrases(line)])
        # Further down, an address that nothing introduces is his signature's.
        if not (is_adding or _ADDS.search(line)) and any(effect is add_address for effect, _ in found):
            continue
        is_adding = bool(_ADDS.search(line) or line.endswith((",", ":")) or (is_adding and "@" in line))
        rest = [
            _read_clause(changes, clause.strip(), found, is_userid, maps)
            for clause in _CLAUSE_END.split(marked)
        ]
        is_untouched = not found and " ".join(rest).split() == " ".join(_CLAUSE_END.split(marked)).split()
        changes.rest.append(line if is_untouched else ", ".join(filter(None, rest)))
    if changes.added:
        # The address beside it says who is meant.
        changes.unread = [clause for clause in changes.unread if not _ADDS_SOMEONE.fullmatch(clause)]
    return changes


def terms_mentioned(
    lines: Sequence[str], names: Sequence[str] = (), maps: Sequence[str] = SHIPPED
) -> Changes:
    """The terms that a mail to friends names in passing. He is shown them before they count."""
    changes, text = Changes(), " ".join(_own_words(lines))
    marked, found = _mark_phrases(
        "\n".join(_own_words(lines)), unmistakable_phrases(names, maps_in(text, maps))
    )
    for mark in _MARK.finditer(marked):
        if not _DENIED.search(marked[: mark.start()].rpartition("\n")[2]):
            effect, match = found[ord(mark[0]) - _MARKS]
            effect(changes, match)
    return changes


def _own_words(lines: Sequence[str], writer: str = "") -> Iterator[str]:
    """The lines above his sign-off or his name, and any postscript. Nothing may mark his signature."""
    has_begun = has_signed = False
    for line in [line for line in lines if line.strip() and not line.startswith("|")][:_LINES_READ]:
        text = " ".join(_MARK.sub("", line[:_CHARACTERS_READ]).lower().replace("’", "'").split())
        is_his_name = not set(re.findall(r"\w+", text)[:1]).isdisjoint(re.findall(r"\w\w+", writer.lower()))
        has_signed = has_signed or (has_begun and (is_his_name or bool(_SIGN_OFF.fullmatch(text))))
        has_begun = has_begun or not (_SIGN_OFF.fullmatch(text) or text.endswith(","))
        if postscript := re.match(r"p\.?s\b\W*", text):
            yield text[postscript.end() :]
        elif not has_signed:
            yield text


def _mark_phrases(line: str, phrases: Sequence[Phrase]) -> tuple[str, list[tuple[Effect, re.Match[str]]]]:
    found: list[tuple[Effect, re.Match[str]]] = []
    for pattern, effect in phrases:

        def mark(match: re.Match[str], effect: Effect = effect) -> str:
            found.append((effect, match))
            return f" {chr(_MARKS + len(found) - 1)} "

        line = re.sub(rf"(?<![\w@'-])(?:{pattern})(?![\w@'])", mark, line)
    return line, found


def _read_clause(
    changes: Changes,
    clause: str,
    found: Sequence[tuple[Effect, re.Match[str]]],
    is_userid: Callable[[str], bool],
    maps: Sequence[str],
) -> str:
    """Note what a clause changes. Returns what else it says."""
    phrases = [found[ord(mark) - _MARKS] for mark in _MARK.findall(clause)]
    words = _FILLER.sub(" ", clause).split()
    adds = _ADDS.search(clause) and not _NEGATION.search(clause)
    if adds and words and re.search(r"\b(?:add|invite)\b", clause) and all(map(is_userid, words)):
        changes.added += words
    elif not phrases or (words and not (adds and any(effect is add_address for effect, _ in phrases))):
        typed = " ".join(_MARK.sub(lambda mark: found[ord(mark[0]) - _MARKS][1][0], clause).split())
        left = " ".join(words)
        is_strange = bool(words) and yes_or_no([left]) == "unclear"
        may_be_a_map = is_strange and (
            _ON_SOMETHING.fullmatch(typed) or get_close_matches(left, maps, cutoff=0.75)
        )
        if phrases or may_be_a_map or _ASKS_FOR_SOMETHING.search(typed):
            changes.unread.append(typed)
        elif is_strange:
            changes.passed_over.append(typed)
        return typed
    for effect, match in phrases:
        effect(changes, match)
    agreement = re.match(r"\W*(?:yes|yeah|yep|ok|okay|sure|go ahead|(?:sounds|looks) \w+)\b", clause)
    return agreement[0] if agreement else ""
