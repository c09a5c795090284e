"""Finds the words that say which turn orders are for, and cuts a mail's lines into pieces by turn."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pbmserv.engine.notation.deferring import orders_in
from pbmserv.engine.notation.framing.cues import Probe, has_words, is_conditional
from pbmserv.patterns import lazy_pattern


class When(NamedTuple):
    """The turns from `first` to `last`: by their numbers or, if `is_relative`, counted from the open one."""

    first: int
    last: int
    is_relative: bool = False


UNSAID = When(0, -1, is_relative=True)
THIS_TURN = When(0, 0, is_relative=True)


class Piece(NamedTuple):
    """A line, or a part of one. Its `when` is None where the mail leaves that in doubt.

    It is in doubt too if its `rival`, a turn named near it, is another and is not over.
    """

    number: int
    text: str
    when: When | None
    rival: When | None = None


_MOST_MENTIONS_A_LINE = 12
_LONGEST_LEAD = 120
_CARDINALS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
    " seventeen eighteen nineteen twenty"
)
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_VALUES = {word: value for words in (_CARDINALS, _ORDINALS) for value, word in enumerate(words.split(), 1)}
_NUMBER = rf"(?:[0-9]{{1,6}}|{_CARDINALS.replace(' ', '|')})"
_TURN = r"(?:turn|round|runde|ronde|turno|tour|zug)"
_MENTION = lazy_pattern(
    rf"""\b(?:
      (?P<vague>(?:next|following|coming)\ (?:{_NUMBER}|few|couple\ of)\ {_TURN}s
        | (?:every|each|later|future|subsequent)\ {_TURN}s?
        | this\ (?:{_TURN}\ )?and\ (?:the\ )?next(?:\ {_TURN})?
        | next\ (?:deployment|deploy|marching|movement)(?:\ (?:{_TURN}|phase))?
        | {_TURN}s\ {_NUMBER}(?:,\ ?{_NUMBER}){{1,9}}(?:,?\ and\ {_NUMBER})?
        | {_TURN}\ (?:[ivx]{{2,6}}|[vx]|(?:twen|thir|for|fif|six)ty-\w+|(?:thir|for|fif|six)ty)
        | {_TURN}\ {_NUMBER}(?:\+|\ onwards?|\ on(?=\ ?:)))
    | (?P<bare_next>next(?=\ ?:))
    | (?P<after_next>(?:{_TURN}|one)\ after\ (?:the\ )?next(?:\ (?:one|{_TURN}))?)
    | (?P<following>following\ {_TURN} | {_TURN}\ after(?:\ (?:that|this))?(?:\ one)? | one\ after\ that)
    | (?P<next>(?:next|nxt)[\ -](?:{_TURN}|go) | next\ time(?=\ ?:))
    | (?P<this>(?:this|current|present)\ (?:{_TURN}|go) | now(?=\ ?:))
    | in\ (?P<within>{_NUMBER})\ {_TURN}s?(?:'?\ time)?
    | (?P<hence>{_NUMBER})\ {_TURN}s?\ (?:from\ now|ahead)
    | (?:{_TURN}s?\ ?(?:\#|no\.?\ ?|number\ |-)?|t(?=[0-9])|t\ (?=[0-9]+:))(?P<first>{_NUMBER})
        (?:\ ?(?:-|–|to|through|thru|(?P<both>and|&|\+|/))\ ?
          (?:{_TURN}\ |t)?(?P<last>{_NUMBER})(?=\ ?(?:[:.,)]|$)))?
    | (?P<ordinal>[0-9]{{1,6}}(?=st|nd|rd|th)|{_ORDINALS.replace(" ", "|")})(?:st|nd|rd|th)?\ {_TURN}
    )(?:'s)?(?![\w'])""",
    re.IGNORECASE | re.VERBOSE,
)
_FILLER = (
    r"(?:and|then|also|for|on|in|at|during|as|the|my|our|a|some|of|orders?|moves?|marches|placements?|plans?"
    r"|plann(?:ed|ing)|deploy(?:ment)?|movement|marching|phase|here(?:'s)?|are|is|these|those|this|that(?:'s)?|they"
    r"|following|follows|below|above|please|pls|ok|okay|so|now|do|as well|too|queue|queued|save|keep"
    r"|advance|ahead|when|once|it|we|get|to|finally|lastly|only|again|re|simrisk|risk|board [0-9]{1,9})"
)
_LEAD = lazy_pattern(rf"(?:\b{_FILLER} ){{0,12}}$", re.IGNORECASE)
# What closes a heading: more filler, perhaps a remark in brackets, and a stop.
_CLOSE = lazy_pattern(
    rf"(?: (?:{_FILLER}|comes|opens|starts)\b){{0,8}}(?: \([a-z' ]{{1,40}}\))?[ *_=#\]]*+"
    r"(?P<stop>[,.;:!)—–]++|-++>?(?= |$)|$)[ *_=]*+",
    re.IGNORECASE,
)
_ENDS_CLAUSE = lazy_pattern(r"(?:^\W*+|^[0-9]{1,2}[.)] ?|[,.;:!?(#—–] ?| - )$")
_LINKS = lazy_pattern(r"(?:and|then)\b", re.IGNORECASE)
# With no colon, these make a remark of a heading: `Deployment next turn`.
_STATEMENT = lazy_pattern(r"\b(?:deploy\w*|marching|movement|we|it|to)\b", re.IGNORECASE)
_POINTS_BACK = lazy_pattern(r"\b(?:those|these|above)\b", re.IGNORECASE)
_POINTS_AT_ORDERS = lazy_pattern(
    r"\b(?:these|those|following|below|above|orders?|moves|queue\w*)\b|: ?$", re.IGNORECASE
)
_FAREWELL = lazy_pattern(
    r"\b(?:see you|see ya|get you|luck|roll on|talk|speak)\b[^,.;:!]{0,12}$", re.IGNORECASE
)


def without_mentions(text: str) -> str:
    """The text without what names a turn, to judge whether the rest is an order."""
    return "\n".join(_without_first_mention(line) for line in text.split("\n"))


def _without_first_mention(line: str) -> str:
    mention = _MENTION.search(line)
    if mention is None:
        return line
    close = _CLOSE.match(line, mention.end())
    return f"{line[: _lead_start(line, mention, 0)]} {line[(close or mention).end() :]}"


def _lead_start(line: str, mention: re.Match[str], start: int) -> int:
    """Where the filler before a mention begins, as in `and for the next turn`."""
    lead = _LEAD.search(line, max(start, mention.start() - _LONGEST_LEAD), mention.start())
    return lead.start() if lead else mention.start()


class TurnSplitter:
    """Goes through a mail's lines from the top. `afterwords` are turns named below what they may be about."""

    def __init__(self, probe: Probe) -> None:
        self.afterwords: list[When] = []
        self._probe = probe
        self._when: When | None = UNSAID
        self._rival: When | None = None
        self._last_named = THIS_TURN

    def piece(self, number: int, text: str) -> Piece:
        """Text that names no turn, and so is for that of the heading above it."""
        return Piece(number, text, self._when, self._rival)

    def split(self, number: int, line: str) -> Iterator[Piece]:
        # Only among headings may `Next:` be one.
        mentions = [each for each in _MENTION.finditer(line) if self._when != UNSAID or not each["bare_next"]]
        if len(mentions) > _MOST_MENTIONS_A_LINE:
            yield Piece(number, line, None)
            return
        # The turn of the words from `start` on, which an opener sets for its own line only.
        start, current = 0, self.piece(number, "")
        for mention, following in zip(mentions, [*mentions[1:], None], strict=False):
            if mention.start() < start:
                continue
            lead, close = _lead_start(line, mention, start), _CLOSE.match(line, mention.end())
            head, when = line[start:lead], self._turns_of(mention)
            end = (close or mention).end()
            tail = line[end : _lead_start(line, following, end) if following else len(line)]
            role = self._role(head, line[lead : mention.start()], close["stop"] if close else None, tail)
            if role == "suffix":
                yield Piece(number, head.rstrip("(#, "), when)
            elif role in ("heading", "opener"):
                yield current._replace(text=head.rstrip("(, ") if has_words(head) else "")
                current = Piece(number, "", when)
                if role == "heading":
                    self._when, self._rival = when, None
                if when and role == "heading" and not has_words(tail) and ":" not in line[lead:end]:
                    self.afterwords.append(when)
            elif role == "unclear":
                current = current._replace(rival=when) if when else Piece(number, "", None)
            if role == "opener" or (role == "talk" and _POINTS_AT_ORDERS.search(line)):
                self._cast_doubt(when)
            if when and role == "talk" and _POINTS_BACK.search(line):
                self.afterwords.append(when)
            if role in ("suffix", "heading", "opener"):
                start, self._last_named = end, when or self._last_named
        yield current._replace(text=line[start:])

    def _role(self, head: str, lead: str, stop: str | None, tail: str) -> str:
        """A mention is a `heading`, an order's `opener` or `suffix`, `unclear`, `talk` or a `comment`."""
        recent = head[-_LONGEST_LEAD:]
        in_comment = (recent.rfind("(") > recent.rfind(")") or " #" in recent) and has_words(head)
        begins = bool(_ENDS_CLAUSE.search(recent))
        if _FAREWELL.search(recent) or (in_comment and not (begins and stop in (")", ""))):
            return "comment"
        before, after = self._probe(head), self._probe(tail)
        leads_orders = bool(after.lines or after.unreadable)
        follows_orders = bool(before.lines or before.unreadable)
        is_linked = bool(_LINKS.match(lead))
        if (begins or is_linked) and not is_conditional(head) and not in_comment:
            if stop and ":" in stop:
                return "heading"
            if stop is not None and not leads_orders and ("!" in stop or _STATEMENT.search(lead)):
                return "talk"
            if stop is not None and stop != "," and (is_linked or not follows_orders):
                return "heading"
            if stop == "," and not has_words(tail):
                return "heading"
            if leads_orders:
                return "opener"
            if stop is None:
                return "talk"
        if stop is not None and ":" not in stop and follows_orders:
            is_one_order = len(before.lines) + len(before.unreadable) == 1
            return "suffix" if is_one_order else "unclear"
        joined = self._probe(f"{head} {tail}")
        return "unclear" if follows_orders or leads_orders or orders_in(joined) else "talk"

    def _cast_doubt(self, when: When | None) -> None:
        """The lines below may be for this turn too, or for that of the heading above."""
        if when is None:
            self._when = None
        self._rival = when

    def _turns_of(self, mention: re.Match[str]) -> When | None:
        if mention["vague"] or mention["bare_next"]:
            return None
        if mention["following"]:
            after = self._last_named.last + 1
            return self._last_named._replace(first=after, last=after)
        if named := mention["first"] or mention["ordinal"]:
            first, last = _value(named), _value(mention["last"] or named)
            return None if last < first or (mention["both"] and last != first + 1) else When(first, last)
        counted = mention["within"] or mention["hence"]
        ahead = _value(counted) if counted else 2 if mention["after_next"] else 1 if mention["next"] else 0
        return When(ahead, ahead, is_relative=True)


def _value(number: str) -> int:
    return _VALUES.get(number.casefold()) or int(number)
