"""Finds the words by which a mail adds to, replaces or undoes earlier orders, and takes them out."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from pbmserv.engine.notation.deferring import orders_in
from pbmserv.engine.notation.framing.wordings import CLAUSE, HINT, WITHIN, Says, masked, said_by
from pbmserv.engine.script import Script
from pbmserv.patterns import lazy_pattern

# What a piece of a line holds, by the game's own parser.
Probe = Callable[[str], Script[Any]]

_MOST_CUES_A_LINE = 8
_LONGEST_LEAD = 200
# These are no cue unless the rest of their line, if any, is an order: `Also, good luck!`
_MERE_LINK = lazy_pattern(
    r"also|plus|and|p\.?s\.?|add|adding|include|more|missed|instead(?: do)?|never ?mind"
)
_GREETING = lazy_pattern(r"(?:hi|hello|hey|dear|sorry|thanks)(?: [a-z]+)?\W*", re.IGNORECASE)
_SWAP = lazy_pattern(r"\b(?:instead of|in place of|rather than) (?:the )?([^,.;:!?()]{1,80})", re.IGNORECASE)
_CLAUSE_START = lazy_pattern(r"[,.;:!?(—–]++ ?| - | (?=(?:and|but) )")
_CONDITION = lazy_pattern(r"\b(?:if|unless|when|maybe|perhaps|should|not|never)\b|n't\b", re.IGNORECASE)
# Such a line is not about the writer's own orders.
_ABOUT_OTHERS = lazy_pattern(r"(?!.*\b(?:i|my)\b).*\b(?:your|you (?:sent|did|have))\b.*", re.IGNORECASE)
_LAST_ONE = lazy_pattern(r"\b(?:last|previous|latest|earlier|prior) one\b", re.IGNORECASE)
_SENTENCE_END = lazy_pattern("[.!?]")


class Cue(NamedTuple):
    says: Says
    number: int
    text: str
    # Whether an order of the same mail stands before it.
    follows_order: bool


def is_conditional(head: str) -> bool:
    """Whether the sentence that these words leave open has a condition or a negation."""
    return bool(_CONDITION.search(_SENTENCE_END.split(head[-_LONGEST_LEAD:])[-1]))


def has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


class CueFinder:
    """Goes through a mail's lines from the top, and gathers their `cues`."""

    def __init__(self, probe: Probe) -> None:
        self.cues: list[Cue] = []
        self._probe = probe
        self._has_seen_order = False
        # Read only once a cue asks whether an order came before it.
        self._unread: list[str] = []
        self._number, self._line = 0, ""

    def pass_over(self, line: str) -> None:
        self._unread.append(line)

    def without_cues(self, number: int, line: str) -> str:
        self._number, self._line = number, line
        left = self._without_inner_words(self._without_clauses(line))
        if (swap := _SWAP.search(left)) and self._is_swap(left, swap):
            self._note(Says.SWAP, "")
        found = [] if _ABOUT_OTHERS.fullmatch(left) else re.finditer(HINT, masked(left))
        for says, start in {says: hint.start() for hint in found if (says := said_by(hint))}.items():
            head = left[:start] if says is Says.MAKE_THAT else ""
            self._note(Says.SWAP if says is Says.MAY_UNDO and self._tries_order(left) else says, head)
        self.pass_over(left)
        return left

    def _without_clauses(self, line: str) -> str:
        clause, text, start, tries = re.compile(CLAUSE), masked(line), 0, 0
        while tries < _MOST_CUES_A_LINE:
            found = clause.match(text, start)
            tries += bool(found)
            if found and (head := self._take(found, line[:start], line[found.end() :])) is not None:
                line = head + line[found.end() :].lstrip()
                text, start = masked(line), len(head)
            elif boundary := _CLAUSE_START.search(text, start + 1):
                start = boundary.end()
            else:
                break
        return line

    def _take(self, found: re.Match[str], head: str, rest: str) -> str | None:
        """Note a cue, and return what stays of the words before it. None if it is no cue after all."""
        says = said_by(found)
        if says is None or is_conditional(head):
            return None
        is_link, follows_order = bool(_MERE_LINK.fullmatch(found[says.name])), self._tries_order(head)
        if says is Says.ALSO and is_link and (follows_order or head.rstrip()[-1:].isalnum()):
            return None
        if (is_link or found["end"] is None) and has_words(rest):
            after = self._probe(rest)
            if not (orders_in(after) or (is_link and after.unreadable)):
                return None
        is_afterword = says is Says.ALSO and follows_order and not has_words(rest) and ":" not in found[0]
        if is_afterword or self._line.strip("*.:! ") == "ALSO":
            says = Says.KEEP
        elif says is Says.SCRAP_MAIL and _LAST_ONE.search(self._line):
            # Below an order, `the last one` may be that order.
            self._note(says, head)
            if self.cues[-1].follows_order:
                self.cues[-1] = self.cues[-1]._replace(says=Says.SCRAP_THAT)
            return head
        elif says is Says.INSTEAD and is_link and follows_order:
            # `Peru 2, instead` is as `Peru 2 instead`, and a comma before it means an order before that.
            self._note(Says.THIS_INSTEAD, head if has_words(rest) else head.rstrip(", ").rpartition(",")[0])
            return head
        self._note(says, head)
        return "" if _GREETING.fullmatch(head) else f"{head.rstrip('( -')} ".lstrip()

    def _without_inner_words(self, line: str) -> str:
        """Take out the `also` of `I also attack ...`, and what ends an order: `... too`, `... instead`."""
        found = re.search(WITHIN, masked(line))
        if found is None:
            return line
        says, head, rest = said_by(found), line[: found.start()], line[found.end() :]
        *earlier, clause = re.split(r"[,.;]| and\b", head)
        if not self._tries_order(clause if says else clause + rest):
            return line
        self._note(says or Says.ALSO, ",".join(earlier))
        return head + rest

    def _is_swap(self, line: str, swap: re.Match[str]) -> bool:
        """Whether `instead of` is about orders. With a count after it, a territory reads as one."""
        if self._probe(f"{swap[1]} 1").lines:
            return True
        return self._tries_order(line[: swap.start()]) or self._tries_order(swap[1])

    def _tries_order(self, text: str) -> bool:
        script = self._probe(text)
        return bool(script.lines or script.unreadable)

    def _note(self, says: Says, head: str) -> None:
        self._has_seen_order = self._has_seen_order or self._tries_order("\n".join(self._unread))
        self._unread.clear()
        follows_order = self._has_seen_order or self._tries_order(head)
        self.cues.append(Cue(says, self._number, self._line, follows_order))
