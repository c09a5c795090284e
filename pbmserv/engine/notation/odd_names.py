"""The names on a player's map that are not plain words: `Territory36`, `Rath/Heumar`, `12` and `To`."""

import re
import unicodedata
from collections.abc import Container
from itertools import pairwise

from pbmserv.engine.maps import GameMap

_PIECE = re.compile(r"[^\W\d_]+|\d+")
_PLAIN = re.compile(r"[^\W\d_]+|[A-Za-z]+(?: [A-Za-z]+){1,3}")
_MARKS = " _./&'’-"
# `t3` is a turn, `n3` a navy and `x3` a count.
TAKEN_STEMS = ("t", "n", "x")
_LONGEST_GLUED_STEM = 2


def pieces_of(text: str) -> tuple[str, ...]:
    """A name's words and numbers, without case, accents or leading zeros."""
    bare = "".join(
        each for each in unicodedata.normalize("NFD", text.lower()) if not unicodedata.combining(each)
    )
    return tuple(piece.lstrip("0") or "0" for piece in _PIECE.findall(bare))


def key_of(text: str) -> str:
    """What all the ways of typing a name have in common. Only numbers are kept apart."""
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(pieces_of(text)))


class OddNames:
    """Sorts a map's names into the `plain`, those that `pattern` finds, and the `unclear`.

    An unclear name is a number, a word of orders, or that of several territories. Only a code will do for it.
    """

    def __init__(self, game_map: GameMap, reserved: Container[str], of_orders: Container[str]) -> None:
        """No name can be one `reserved` word, or only words `of_orders`."""
        self._reserved, self._of_orders = reserved, of_orders
        named = [
            (title, code)
            for code, land in game_map.territories.items()
            for title in (land.name, *land.aliases)
        ]
        self._codes: dict[str, dict[str, None]] = {}
        for title, code in named:
            self._codes.setdefault(key_of(title), {})[code] = None
        self._codes |= {code: {code: None} for code in game_map.territories}
        self.plain: dict[str, str] = {}
        self.unclear: dict[str, tuple[str, ...]] = {}
        odd = [code for code in game_map.territories if not code.isalpha()]
        for title, code in named:
            key, is_taken = key_of(title), self._is_taken(title)
            if is_taken or len(self._codes[key]) > 1:
                self.unclear[key] = tuple(self._codes[key])
            if key not in self.unclear and _PLAIN.fullmatch(title):
                self.plain[title] = code
            elif not is_taken:
                odd.append(title)
        forms = sorted(set(map(self._form, odd)), key=lambda form: (-len(form), form))
        self.pattern = rf"(?<![^\W_])(?:{'|'.join(forms) or '(?!)'})(?![^\W_])"

    def code_of(self, typed: str) -> str | None:
        """The territory that is meant by what `pattern` found, if there is no doubt."""
        pieces, key = pieces_of(typed), key_of(typed)
        # `Ural 2` is a name, but also two armies for Ural.
        parts = ((pieces[:-1], pieces[-1]), (pieces[1:], pieces[0])) if " " in typed else ()
        is_an_order = any(
            number.isdecimal() and key_of(" ".join(rest)) in self._codes for rest, number in parts
        )
        return None if is_an_order or key in self.unclear else next(iter(self._codes.get(key, ())), None)

    def candidates(self, typed: str) -> tuple[str, ...]:
        return tuple(self._codes.get(key_of(typed), ()))

    def is_spoken_for(self, word: str) -> bool:
        return word in self._reserved or word in self._codes

    def lettered(self) -> dict[str, str]:
        """The clear names that have no digit, by their keys, so that a misspelling of one can be mended."""
        return {
            key: next(iter(codes))
            for key, codes in self._codes.items()
            if key.isalpha() and key not in self.unclear
        }

    def _is_taken(self, title: str) -> bool:
        """Whether orders can hold these very words with another meaning."""
        pieces = pieces_of(title)
        words = [piece for piece in pieces if not piece.isdecimal()]
        if len(pieces) == 2 and pieces[0] in TAKEN_STEMS and pieces[1].isdecimal():
            return True
        is_glued = bool(words) and len(words) < len(pieces) and " " not in title
        taken = self._reserved if len(pieces) == 1 else self._of_orders
        return not is_glued and all(word in taken for word in words)

    def _form(self, title: str) -> str:
        """Finds a name however it is spaced. After a numbered name's stem, it finds any number."""
        pieces = _PIECE.findall(unicodedata.normalize("NFC", title.lower()))
        *stem, last = pieces
        ending = "".join(f"{re.escape(mark)}?" for mark in re.findall(r"\W*$", title)[0])
        may_part = len(pieces[0]) > _LONGEST_GLUED_STEM and pieces[0] not in self._of_orders
        marks = re.escape("".join(sorted(set(re.findall(r"\W", title)) | set(_MARKS))))
        joint = f"[{marks}]{{0,3}}" if may_part or not title.isalnum() else ""
        if (
            last.isdecimal()
            and stem
            and not stem[-1].isdecimal()
            and key_of(" ".join(stem)) not in self._codes
        ):
            return joint.join((*map(_spellings, stem), r"\d{1,6}[a-z]?")) + ending
        form = _spellings(pieces[0])
        for before, piece in pairwise(pieces):
            is_suffix = before.isdecimal() and f"{before}{piece}" in title.lower()
            form += ("" if is_suffix else joint) + _spellings(piece)
        return form + ending


def _spellings(piece: str) -> str:
    if piece.isdecimal():
        return rf"0*{piece.lstrip('0') or '0'}(?!\d)"
    bare = (unicodedata.normalize("NFD", letter)[0] for letter in piece)
    return "".join(
        letter if letter == plain else f"[{letter}{plain}]" for letter, plain in zip(piece, bare, strict=True)
    )
