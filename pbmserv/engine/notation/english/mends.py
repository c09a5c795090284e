"""Says what is wrong with a try at an order, and finds what it may have meant.

Every mend is found by changing the words as little as will do, and reading them again. So a mend never
has a direction, a count or a place that the writer did not give.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice, pairwise, product

from msgspec.structs import replace

from pbmserv.engine.notation.cleaning import shortened
from pbmserv.engine.notation.english import terms as kinds
from pbmserv.engine.notation.english.attempts import AttemptDetector
from pbmserv.engine.notation.english.clauses import Precedent
from pbmserv.engine.notation.english.terms import BREAK, MOST_WORDS_A_NAME, spoken, stray_runs, vocabulary
from pbmserv.engine.notation.grammar import Grammar
from pbmserv.engine.notation.phrases import Players
from pbmserv.engine.notation.spelling import PlaceNames
from pbmserv.engine.notation.statements import Doubt, Intent, Meaning, Mend, unreadable
from pbmserv.engine.notation.tokens import BAD_NUMBER, COUNT, MOST_DIGITS, PLAYER, TERRITORY, WORD, Token

# Reads words that may borrow from the clause before. It gives nothing unless they are all orders.
Reread = Callable[[str, Precedent | None], tuple[Meaning, ...]]

_LONGEST_ECHO = 30
_MOST_TERMS_MENDED = 40
_MOST_MENDS = 12
_OF_AN_ORDER = kinds.PLACES | kinds.AMOUNTS | kinds.VERBS | kinds.PREPOSITIONS | kinds.WHOLE_ORDERS
_DIRECTIONS = ("_TO", "_FROM", "_ARROW", "_DASH", "_AGAINST")
_OF_TALK = frozenset(
    {WORD, "_BE", "_HAVE", "_HAS", "_SAID", "_OTHER", "_THAT", "_IDIOM", "_MEASURE", "_TIME"}
)

_NEGATION = Doubt(
    "negation",
    "this says what not to do, so nothing in it is carried out",
    offer="to take back what you sent before, write {}",
    advice="write only what you do want",
)
_CONDITION = Doubt(
    "condition",
    "an order cannot depend on anything, so this is not carried out",
    advice="decide, and send it without the condition or not at all",
)
_LATER = Doubt("later", "this seems to be for another turn", advice="send it when that turn is open")
_CHOICE = Doubt(
    "choice", "this leaves a choice, which the server never makes", offer="write {}", advice="write just one"
)
_QUESTION = Doubt("question", "this is a question, so it is not carried out", advice="write it as an order")
_HEDGE = Doubt("undecided", "this sounds undecided, so it is not carried out", advice="write it as an order")


class Explainer:
    """Explains a failed order. `examples` has a canonical order of each form, the commonest first."""

    def __init__(
        self,
        grammar: Grammar,
        place_names: PlaceNames,
        detector: AttemptDetector,
        examples: Sequence[str],
        reread: Reread,
        players: Players,
    ) -> None:
        self._player_names = dict(players)
        self._grammar = grammar
        self._place_names = place_names
        self._detector = detector
        self._examples = examples
        self._reread = reread

    def doubt(self, terms: Sequence[Token], line: str, before: Precedent | None, is_question: bool) -> Doubt:
        if len(terms) > _MOST_TERMS_MENDED:
            return self._unreadable(terms)
        wording = _Wording(terms, line, lambda text: self._reread(text, before))
        return (
            _undecided(wording, is_question)
            or _bad_number(terms)
            or self._no_player(wording)
            or self._misspelling(wording)
            or self._reworded(wording)
            or self._unreadable(terms)
        )

    def _no_player(self, wording: "_Wording") -> Doubt | None:
        words = spoken(wording.terms)
        keyword = self._grammar.keywords.get(words[0].text, "")
        ways = ((keyword,), (keyword, "SEA"), (keyword, "NAVY"))
        if not (runs := wording.unknown_runs()):
            return None
        if not any(PLAYER in self._grammar.expected(way) for way in ways):
            return None
        return Doubt(
            "no-player",
            f'no player "{wording.typed(runs[0])}"',
            advice="write a name or a colour from your report",
        )

    def _misspelling(self, wording: "_Wording") -> Doubt | None:
        """The doubt about unknown words that stand where a name or a keyword should."""
        runs = wording.unknown_runs()
        if not 0 < len(runs) <= 2 or any(len(run) > MOST_WORDS_A_NAME for run in runs):
            return None
        names = [self._names_for(wording, run) for run in runs]
        words = [self._detector.word_typos.near(run[0].text) if len(run) == 1 else [] for run in runs]
        typed = wording.typed(runs[0])
        others = [[*name, *word] for name, word in zip(names[1:], words[1:], strict=True)]
        named = wording.respelt(runs, [names[0], *others])
        worded = () if named else wording.respelt(runs, [words[0], *others])
        if worded:
            spelt = [replace(mend, label=self._spelt(mend.label)) for mend in worded]
            return Doubt(
                "no-keyword",
                f'"{typed}" is not part of any order',
                tuple(spelt),
                "did you mean {}?",
                "look at its spelling",
            )
        any_land = next(iter(self._place_names.map.territories))
        if not named and not wording.respelt(runs, [[any_land]] * len(runs)):
            return None
        if typed.lower() in self._player_names:
            return Doubt("no-territory", f'"{typed}" is a player', advice="name the territory that you mean")
        advice = "use a code or a name from your report"
        named = tuple(replace(mend, label=self._in_full(mend.label)) for mend in named)
        return Doubt("no-territory", f'no territory "{typed}"', named, "did you mean {}?", advice)

    def _in_full(self, code: str) -> str:
        """A code with its name, unless it is only the start of that."""
        land = self._place_names.map.territories.get(code)
        return f"{code} ({land.name})" if land and not land.name.lower().startswith(code) else code

    def _spelt(self, word: str) -> str:
        return word.upper() if word in self._detector.openers else word

    def _names_for(self, wording: "_Wording", run: Sequence[Token]) -> Sequence[str]:
        """What a misspelt name may mean; if any of those border on the order's other place, only they."""
        codes = self._place_names.suggestions(wording.typed(run))
        if any(term.kind in ("TRADE", "_CARDS") for term in wording.terms):
            return [*codes, *(word for word in self._detector.word_typos.near(run[0].text) if word == "jok")]
        borders = self._place_names.map.borders
        beside = {
            code for term in wording.terms if term.kind == TERRITORY for code in borders[str(term.value)]
        }
        return [code for code in codes if code in beside] or codes

    def _reworded(self, wording: "_Wording") -> Doubt | None:
        """Offers the order that is left without the other words, or with the word that is missing."""
        words = spoken(wording.terms)
        if any(word.kind in ("CANCEL", "_PAST", "_LABEL") for word in words):
            return None
        if words[-1].kind in ("_ARROW", "_TO"):
            return Doubt("no-target", "say where they go")
        lacks_verb = not any(word.kind in kinds.VERBS or word.kind == "_DID" for word in words)
        for texts in _rewordings(wording, lacks_verb):
            if mends := wording.mends(texts):
                return Doubt("unreadable", mends=mends, advice="this cannot be read; write one order a line")
        if len(words) <= 2 and words[-1].kind == TERRITORY and words[0].kind in (TERRITORY, "_DASH"):
            example = Mend((Intent("put", target=str(words[-1].value), count=1),))
            return Doubt("no-count", "say how many armies", (example,), "for instance {}", is_guess=True)
        return None

    def _unreadable(self, terms: Sequence[Token]) -> Doubt:
        words = spoken(terms) or terms
        keyword = (
            "cards" if any(word.kind in ("_JOKER", "_CARDS", "TRADE") for word in words) else words[0].text
        )
        return unreadable(self._examples, keyword)


class _Wording:
    """A try at an order, and what comes of changing its words."""

    def __init__(
        self, terms: Sequence[Token], line: str, reread: Callable[[str], tuple[Meaning, ...]]
    ) -> None:
        self.terms = terms
        self._line = line
        self._reread = reread

    def typed(self, run: Sequence[Token]) -> str:
        return shortened(self._line[run[0].start : run[-1].end], _LONGEST_ECHO)

    def text(self, terms: Sequence[Token]) -> str:
        return " ".join(self._line[term.start : term.end] for term in terms)

    def mends(self, texts: Sequence[str]) -> tuple[Mend, ...]:
        return tuple(dict.fromkeys(Mend(meanings) for text in texts if (meanings := self._reread(text))))

    def unknown_runs(self) -> list[list[Token]]:
        return [list(self.terms[run.start : run.stop]) for run in stray_runs(self.terms)]

    def respelt(self, runs: Sequence[Sequence[Token]], choices: Sequence[Sequence[str]]) -> tuple[Mend, ...]:
        """A mend for each way of putting one of its choices in place of each run."""
        mends: dict[tuple[Meaning, ...], Mend] = {}
        for chosen in islice(product(*choices), _MOST_MENDS):
            words = {term.start: "" for run in runs for term in run}
            words |= {run[0].start: word for run, word in zip(runs, chosen, strict=True)}
            text = " ".join(words.get(term.start, self.text([term])) for term in self.terms)
            if meanings := self._reread(text):
                mends.setdefault(meanings, Mend(meanings, chosen[0] if len(runs) == 1 else ""))
        return tuple(mends.values())


def _undecided(wording: _Wording, is_question: bool) -> Doubt | None:
    terms = wording.terms
    found = {term.kind for term in terms}
    decided = [term for term in terms if term.kind not in kinds.DOUBTS | {"CANCEL", "_THAT"}]
    if "_CONDITION" in found or "_WHEN" in found:
        return _CONDITION
    if "_LATER" in found:
        return _LATER
    if "_CHOICE" in found and "_NEGATION" not in found:
        choices = [wording.text(each) for each in _choices([term for term in terms if term.kind != "_HEDGE"])]
        mends = wording.mends(choices)
        return replace(_CHOICE, mends=mends if len(mends) == len(choices) else (), is_guess=True)
    if "_NEGATION" in found or "CANCEL" in found:
        lands = [str(term.value) for term in terms if term.kind in kinds.LANDS]
        is_whole = spoken(terms)[0].kind in ("_NEGATION", "CANCEL") and found.isdisjoint(
            (WORD, BREAK, "_AND", "_BUT")
        )
        mends = (Mend((Intent("cancel", cards=tuple(lands)),)),) if lands and is_whole else ()
        return replace(_NEGATION, mends=mends)
    if is_question or "_QUESTION" in found:
        return replace(_QUESTION, mends=wording.mends([wording.text(decided)]))
    return replace(_HEDGE, mends=wording.mends([wording.text(decided)])) if "_HEDGE" in found else None


def _choices(terms: Sequence[Token]) -> list[Sequence[Token]]:
    """The two readings of `Peru 3 or 2`, and of `Peru 3 or Brazil 2`."""
    terms = [
        term for term in spoken(terms) if term.text != "either" and term.kind not in kinds.SECOND_THOUGHTS
    ]
    terms = [term for term in terms if term.kind != BREAK]
    at = next((at for at, term in enumerate(terms) if term.kind == "_CHOICE"), 0)
    left, right = terms[:at], terms[at + 1 :]
    is_one_word = len(right) == 1 or len(left) == 1 or not any(term.kind == COUNT for term in right[1:])
    if left and right and left[-1].kind == right[0].kind and is_one_word:
        return [[*left, *right[1:]], [*left[:-1], *right]]
    return [left, right]


def _rewordings(wording: _Wording, lacks_verb: bool) -> Iterator[list[str]]:
    """Texts to try, the least changed first. None of them loses a place or a count."""
    terms = wording.terms
    words = [word for word in spoken(terms) if word.kind != BREAK]
    if any(word.kind == "_DID" for word in words):
        yield [
            " ".join(_present(word) or wording.text([word]) for word in words if word.kind not in _OF_TALK)
        ]
        return
    if [word.kind for word in words] in ([TERRITORY, COUNT, TERRITORY], [TERRITORY, TERRITORY]):
        yield [f"{wording.text(words[:-1])} -> {wording.text(words[-1:])}"]
    needed = [
        at
        for at, term in enumerate(terms)
        if term.kind in kinds.PLACES | kinds.AMOUNTS | kinds.WHOLE_ORDERS | {"_JOKER", "NAVY"}
    ]
    if not needed:
        return
    known = [term for term in terms[: needed[-1] + 1] if term.kind not in _OF_TALK]
    start = next(
        at
        for at, term in enumerate(known)
        if term.kind in _OF_AN_ORDER or term.kind in ("_CARDS", "_JOKER", "NAVY", "_KEEP")
    )
    if any(term.kind == "_WITH" for term in terms) and lacks_verb:
        yield [
            f"{verb} {wording.text([term for term in known[start:] if term.kind != BREAK])}"
            for verb in ("attack", "reinforce")
        ]
    yield [wording.text([term for term in terms if term.kind not in _OF_TALK])]
    is_cut_short = any(term.kind in _DIRECTIONS for term in terms[needed[-1] :])
    if not is_cut_short or any(term.kind in _DIRECTIONS for term in known):
        yield [wording.text(known[start:])]


def _present(word: Token) -> str:
    """The verb of which a word such as `moved` is the past, if it is one."""
    if word.kind != "_DID":
        return ""
    stems = (word.text[:-2], word.text[:-1], f"{word.text[:-3]}y", f"{word.text[:-1]}d")
    return next((stem for stem in stems if vocabulary().phrases.get(stem, ("",))[0] in kinds.VERBS), "")


def _bad_number(terms: Sequence[Token]) -> Doubt | None:
    # `l0` and `1O` are counts with a letter for a digit.
    blurred = (
        left.text + right.text
        for left, right in pairwise(terms)
        if left.end == right.start
        and COUNT in (left.kind, right.kind)
        and {left.text, right.text} & {"l", "o"}
    )
    number = next((term.text for term in terms if term.kind == BAD_NUMBER), None) or next(blurred, None)
    if number is None:
        return None
    if number.isdecimal():
        return Doubt("count-too-long", f"a count has at most {MOST_DIGITS} digits")
    advice = "write a whole number in plain digits, and put a space after a comma between orders"
    return Doubt("bad-count", f'"{shortened(number, _LONGEST_ECHO)}" is no count', advice=advice)
