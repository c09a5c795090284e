"""Parses a clause into its roles, by grammar/english.lark."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

from lark import Token as Leaf
from lark import Tree

from pbmserv.engine.notation.english.terms import VERBS, spoken, vocabulary
from pbmserv.engine.notation.grammar import Shape, build
from pbmserv.engine.notation.statements import EVERYWHERE, THERE
from pbmserv.engine.notation.tokens import WORD, Token

MOST_TERMS_A_CLAUSE = 200
# The places that are not said to be a source or a target.
LOOSE = frozenset({"place", "site", "onto"})

_DOUBTS = frozenset({"negation", "condition", "choice", "hedge", "question", "later", "talk"})
_SHAPES_REMEMBERED = 4096


class Role(NamedTuple):
    """A rule or an alias of grammar/english.lark, and its value. A place's value is a list of territories."""

    name: str
    value: Any = None


Roles = Sequence[Role]


def _role(name: str, value: object = None) -> list[Role]:
    return [Role(name, value)]


def _fixed(name: str, value: object) -> Callable[[], list[Role]]:
    return lambda: [Role(name, value)]


_PLAIN_ROLES = """verb count armour fighters keep leaving each new noun with inward pay target arrow dash
    against until rolls dice advance to_the_end cards joker jokers navy ship ships player"""
_BUILDERS: dict[str, Callable[..., Any]] = {
    **{name: partial(_role, name) for name in (*_PLAIN_ROLES.split(), *_DOUBTS, *LOOSE)},
    **{name: _fixed("count", name) for name in ("all", "rest", "half")},
    **{name: _fixed("set_wanted", name) for name in ("infantry", "cavalry", "artillery")},
    "mine": _fixed("mine", None),
    "all_armour": _fixed("armour", None),
    "all_fighters": _fixed("fighters", None),
    "best_cards": _fixed("set_wanted", "best"),
    "one_roll": _fixed("rolls", 1),
    "advancing": _fixed("verb", "send"),
    "count_and_dice": lambda count, dice: [Role("count", count), Role("dice", dice)],
    "count_and_rolls": lambda count, rolls: [Role("count", count), Role("rolls", rolls)],
    "source": lambda lands: _role("source", [lands] if isinstance(lands, str) else lands),
    "sea": lambda seas: _role("sea", (seas,) if isinstance(seas, str) else seas),
    "lands": lambda *lands: list(lands),
    "each_land": lambda *lands: list(lands),
    "there": lambda: [THERE],
    "every_land": lambda: [EVERYWHERE],
    "everywhere": _fixed("site", [EVERYWHERE]),
}


def roles_of(terms: Sequence[Token]) -> list[Role] | None:
    """The roles of a clause in the order spoken, or None if the grammar cannot take it."""
    words = spoken(terms)
    if not words:
        return []
    if (
        terms[0].text not in ("i", "we")
        and words[0].text in ("have", "let")
        and any(word.kind in VERBS for word in words)
    ):
        words = words[1:]  # `Have Peru attack Brazil`
    shape = tuple([term.kind for term in words])
    if WORD in shape or len(shape) > MOST_TERMS_A_CLAUSE or (trees := _trees(shape)) is None:
        return None
    values = [term.value for term in words]
    roles: list[Role] = [role for start, tree in trees for role in build(tree, values[start:], _BUILDERS)]
    return None if any(role.name in _DOUBTS for role in roles) else roles


@lru_cache(_SHAPES_REMEMBERED)
def _trees(shape: Shape) -> list[tuple[int, Tree[Leaf]]] | None:
    """Where each role of a clause starts, and its tree."""
    grammar, trees, start = vocabulary().grammar, [], 0
    while start < len(shape):
        longest = None
        for end in range(start + 1, len(shape) + 1):
            if not grammar.is_beginning(shape[start:end]):
                break
            if tree := grammar.parse(shape[start:end]):
                longest = end, tree
        if longest is None:
            return None
        trees.append((start, longest[1]))
        start = longest[0]
    return trees
