"""Reads a mail's orders within their framing: those for now, those for later turns, and its manner."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Generic

from msgspec.structs import replace

from pbmserv.engine.notation.cleaning import clean, ends_wrapped_sentence, shortened
from pbmserv.engine.notation.deferring import orders_in
from pbmserv.engine.notation.framing.cues import Cue, CueFinder
from pbmserv.engine.notation.framing.headings import UNSAID, Piece, TurnSplitter, When, without_mentions
from pbmserv.engine.notation.framing.manner import Manner, UnclearMailError, manner_of
from pbmserv.engine.notation.protocol import Notation
from pbmserv.engine.notation.statements import UNCLEAR_NAME
from pbmserv.engine.script import Line, OrderT, Refused, Script
from pbmserv.engine.view import Names
from pbmserv.prose.lines import BodyLine, lines_of

MOST_FRAMED_LINES = 200
TOO_FAR = "too-far-ahead"

_PLAIN = re.compile(
    r"(?:(?:(?!add|and)[a-z]{3} (?:[0-9]++|all)(?: -> [a-z]{3})?|CARDS(?: [a-z]{3}){3}|PASS|WAIT)?\n)*+"
)
_EMOJI_AND_SPACE = " " + "".join(map(chr, (*range(0x2600, 0x2794), *range(0x1F300, 0x1FB00))))
_TOO_MANY = f"at most {MOST_FRAMED_LINES} lines of a mail may speak of turns or earlier orders; send fewer"
_WHICH_TURN = 'it is not clear which turn this is for; put it below a heading such as "Turn {}:"'
_NO_PLANS = "this game takes no orders for a later turn; send this when that turn is open"
_PAST = "this stands under a turn that is over, for turn {0} is open; if it is for now, leave the heading out"
_TOO_FAR = "orders can wait at most {} turns; send this later"


@dataclass(frozen=True)
class Horizon:
    """The open turn, if it is known, and for how many turns after it the game takes orders."""

    turn: int | None = None
    turns_ahead: int = 0


@dataclass(frozen=True)
class Framed(Generic[OrderT]):
    # The orders for the open turn, and the lines that no turn can take.
    script: Script[OrderT]
    # The orders for later turns, by how many turns ahead.
    ahead: Mapping[int, Script[OrderT]] = field(default_factory=dict)
    manner: Manner = field(default_factory=Manner)
    # Whether any orders were said to be for a turn.
    names_turn: bool = False
    # The turn that a heading named and that was taken for the open one, since that was not known.
    assumed_turn: int | None = None

    def remarks(self, notation: Notation[OrderT]) -> list[tuple[int, str]]:
        """For a reader with no board: all but the orders for now, in words, each with its line's number."""
        found = [
            (line.number, f"for a later turn: {notation.spell(line.order, {})}")
            for script in self.ahead.values()
            for line in script.lines
        ]
        if cue := self.manner.cue:
            found.append(
                (cue.number, f"says {self.manner.says.upper()} of earlier orders: {shortened(cue.text)}")
            )
        return list(dict.fromkeys(found))


def is_plain(text: str) -> bool:
    """Whether all lines are orders as the server spells them, which have no framing. Most lines are such."""
    return bool(_PLAIN.fullmatch(f"{text}\n"))


def orders_for_now(text: str, notation: Notation[OrderT], names: Names, horizon: Horizon) -> Script[OrderT]:
    """The orders in a text that would run in the open turn."""
    if is_plain(text):
        return notation.read(text, names)
    return read_framed(lines_of(text), notation, names, horizon).script


def read_framed(
    body: Sequence[BodyLine],
    notation: Notation[OrderT],
    names: Names,
    horizon: Horizon,
    has_talk: bool = False,
) -> Framed[OrderT]:
    """Never raises. With `has_talk` the mail holds press or a vote, which its words may be about."""
    try:
        frames = _Frames(body, notation, names)
        if frames.is_bare:
            return Framed(notation.read_lines(body, names))
        return frames.read(horizon, has_talk)
    except UnclearMailError as error:
        return Framed(Script(unreadable=(error.refused,)))


class _Frames(Generic[OrderT]):
    """A mail's lines as pieces, each for one turn, with the framing words taken out."""

    def __init__(self, body: Sequence[BodyLine], notation: Notation[OrderT], names: Names) -> None:
        self._body, self._notation, self._names = body, notation, names
        self._probe = lru_cache(None)(lambda text: notation.read(text, names))
        finder = CueFinder(lambda text: self._probe(without_mentions(text)))
        self._splitter = TurnSplitter(self._probe)
        self.cues: Sequence[Cue] = finder.cues
        self.pieces: list[Piece] = []
        framed_lines, above = 0, ""
        for number, line in enumerate(body, 1):
            text = _tidied(line.text) if line.is_typed else ""
            if not text or text.startswith("|") or ends_wrapped_sentence(above, line.text):
                self.pieces.append(self._splitter.piece(number, line.text))
            elif is_plain(text) or self._takes_a_turn_for_a_place(text):
                finder.pass_over(text)
                self.pieces.append(self._splitter.piece(number, line.text))
            else:
                cues, left = len(self.cues), finder.without_cues(number, text)
                pieces = list(self._splitter.split(number, left))
                is_whole = [piece.text for piece in pieces] == [text]
                self.pieces += [pieces[0]._replace(text=line.text)] if is_whole else pieces
                framed_lines += len(self.cues) > cues or not is_whole
                if framed_lines > MOST_FRAMED_LINES:
                    raise UnclearMailError(number, text, _TOO_MANY)
            above = line.text
        is_unsaid = all(piece.when == UNSAID and not piece.rival for piece in self.pieces)
        self.is_bare = is_unsaid and not framed_lines and not self._splitter.afterwords

    def _takes_a_turn_for_a_place(self, text: str) -> bool:
        """True of `Zug 3` and `T1 2 -> T4` on a map with such names. They are refused, and no headings."""
        may_be = ":" not in text and without_mentions(text) != text
        return may_be and any(line.code == UNCLEAR_NAME for line in self._probe(text).unreadable)

    def read(self, horizon: Horizon, has_talk: bool) -> Framed[OrderT]:
        assumed = self._assumed_turn() if horizon.turn is None else None
        turn = horizon.turn or assumed or self._earliest_named() - 1
        scripts = {fate: self._script(pieces) for fate, pieces in self._by_fate(turn, horizon).items()}
        scripts = {fate: script for fate, script in scripts.items() if fate == 0 or _holds_play(script)}
        now: Script[OrderT] = scripts.pop(0, Script())
        for when in self._splitter.afterwords:
            if (later := _ahead(when, turn).start) > 0 and later not in scripts and (above := orders_in(now)):
                number, text = above[0].number, above[0].text
                raise UnclearMailError(number, text, _WHICH_TURN.format(turn + later if turn > 0 else "N"))
        tried: list[tuple[int, object]] = []
        for script in (now, *scripts.values()):
            tried += [(line.number, line.order) for line in script.lines]
            tried += [(line.number, None) for line in script.unreadable]
        ahead = {fate: script for fate, script in scripts.items() if isinstance(fate, int)}
        refused = [*now.unreadable]
        for fate, script in scripts.items():
            if not isinstance(fate, int):
                lines: list[Line[OrderT] | Refused] = [*script.lines, *script.unreadable]
                refused += [Refused(line.number, line.text, *fate) for line in lines]
        ignored = {line for script in (now, *scripts.values()) for line in script.ignored}
        now = replace(
            now,
            unreadable=tuple(sorted(refused, key=lambda line: line.number)),
            ignored=tuple(sorted(ignored, key=lambda line: line.number)),
        )
        names_turn = any(piece.when not in (UNSAID, None) for piece in self.pieces)
        return Framed(
            now, dict(sorted(ahead.items())), manner_of(self.cues, tried, has_talk), names_turn, assumed
        )

    def _by_fate(self, turn: int, horizon: Horizon) -> dict[int | tuple[str, str], list[Piece]]:
        """The pieces by how many turns they wait, or by the code and reason of their refusal."""
        found: dict[int | tuple[str, str], list[Piece]] = {}
        for piece in self.pieces:
            for fate in _fates(piece, turn, horizon.turns_ahead):
                found.setdefault(fate, []).append(piece)
        return found

    def _script(self, pieces: Sequence[Piece]) -> Script[OrderT]:
        """Read pieces in their places, so that each keeps its line's number."""
        texts: list[list[str]] = [[] for _ in self._body]
        for piece in pieces:
            if piece.text:
                texts[piece.number - 1].append(piece.text)
        pairs = zip(texts, self._body, strict=True)
        lines = [BodyLine("; ".join(parts), line.origin) for parts, line in pairs]
        return self._notation.read_lines(lines, self._names)

    def _earliest_named(self) -> int:
        whens = (when for piece in self.pieces for when in (piece.when, piece.rival))
        return min((when.first for when in whens if when and not when.is_relative), default=1)

    def _assumed_turn(self) -> int | None:
        """With no board, the earliest turn named is the open one, unless other orders are for now."""
        if all(piece.when is None or piece.when.is_relative for piece in self.pieces):
            return None
        for_now = [piece for piece in self.pieces if piece.when and piece.when.first == 0]
        return None if orders_in(self._script(for_now)) else self._earliest_named()


def _tidied(line: str) -> str:
    if not (line.isascii() and line.isprintable()):
        line = clean(line).replace("’", "'").strip(_EMOJI_AND_SPACE)
    return " ".join(line.split())


def _ahead(when: When, turn: int) -> range:
    """How many turns after the open one each of these is."""
    base = 0 if when.is_relative else turn
    return range(1) if when == UNSAID else range(when.first - base, when.last - base + 1)


def _fates(piece: Piece, turn: int, turns_ahead: int) -> Iterator[int | tuple[str, str]]:
    ahead = _ahead(piece.when, turn) if piece.when else None
    other = _ahead(piece.rival, turn) if piece.rival else None
    if ahead is None or (other and other[-1] >= 0 and other != ahead):
        example = turn if turn > 0 else "N"
        yield ("which-turn", _WHICH_TURN.format(example)) if turns_ahead else ("later-turn", _NO_PLANS)
    elif ahead[0] < 0:
        yield "past-turn", _PAST.format(turn)
    elif ahead[-1] > 0 and not turns_ahead:
        yield "later-turn", _NO_PLANS
    else:
        yield from range(ahead[0], min(ahead[-1], turns_ahead) + 1)
        if ahead[-1] > turns_ahead:
            yield TOO_FAR, _TOO_FAR.format(turns_ahead)


def _holds_play(script: Script[Any]) -> bool:
    return bool(script.lines or script.unreadable)
