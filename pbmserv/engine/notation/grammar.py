"""Loads a game's Lark grammar, parses rows of tokens with it, and builds orders from the trees."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any

from lark import Lark, Token, Tree, UnexpectedToken
from lark.lexer import Lexer
from lark.parsers.lalr_interactive_parser import InteractiveParser

from pbmserv.bundled import bundled

# A rule's or an alias's name, to what makes its value from its children's values.
Builders = Mapping[str, Callable[..., Any]]
Shape = tuple[str, ...]

_SHAPES_REMEMBERED = 4096


class _NoLexer(Lexer):
    """Stands in for Lark's own lexer, which takes time to build: the parser is only ever fed tokens."""

    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, *_: object) -> Iterator[Token]:
        return iter(())


class Grammar:
    """Parses a row of tokens by its shape, the tokens' kinds. Shapes are few, so each is parsed once."""

    def __init__(self, name: str) -> None:
        self._lark = Lark.open(str(bundled("grammar") / f"{name}.lark"), parser="lalr", lexer=_NoLexer)
        patterns = {terminal.name: terminal.pattern for terminal in self._lark.terminals}
        self.keywords = {found.value.lower(): kind for kind, found in patterns.items() if found.type == "str"}
        self.patterns = {kind: found.to_regexp() for kind, found in patterns.items() if found.type == "re"}
        self.kinds = {str(symbol.name) for rule in self._lark.rules for symbol in rule.expansion}
        self.parse = lru_cache(_SHAPES_REMEMBERED)(self._parse)
        self.is_beginning = lru_cache(_SHAPES_REMEMBERED)(self._is_beginning)
        self.expected = lru_cache(_SHAPES_REMEMBERED)(self._expected)

    def _parse(self, shape: Shape) -> Tree[Token] | None:
        """A tree whose leaves are positions in the row, or None if this is no order."""
        try:
            tree: Tree[Token] = self._fed(shape).feed_token(Token("$END", ""))
        except UnexpectedToken:
            return None
        return tree

    def _is_beginning(self, shape: Shape) -> bool:
        """Whether anything that the grammar takes begins like this."""
        try:
            self._fed(shape)
        except UnexpectedToken:
            return False
        return True

    def _expected(self, shape: Shape) -> frozenset[str]:
        """The kinds of token that may come next."""
        try:
            return frozenset(self._fed(shape).accepts())  # type: ignore[no-untyped-call]
        except UnexpectedToken:
            return frozenset()

    def _fed(self, shape: Shape) -> InteractiveParser:
        parser = self._lark.parse_interactive("")
        for position, kind in enumerate(shape):
            parser.feed_token(Token(kind, position))
        return parser


@cache
def load_grammar(name: str) -> Grammar:
    return Grammar(name)


def build(node: Tree[Token] | Token | None, values: Sequence[object], builders: Builders) -> Any:
    """Make a tree into an order. A missing `[optional]` is None; a rule from `common` keeps its name."""
    if isinstance(node, Tree):
        builder = builders[node.data.removeprefix("common__")]
        return builder(*[build(child, values, builders) for child in node.children])
    return None if node is None else values[node.value]
