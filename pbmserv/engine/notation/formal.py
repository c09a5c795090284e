"""Reads orders in a game's own notation, which is that of its manual and its grammar."""

from collections.abc import Sequence

from pbmserv.engine.maps import GameMap
from pbmserv.engine.notation.grammar import Builders, build, load_grammar
from pbmserv.engine.notation.odd_names import OddNames
from pbmserv.engine.notation.phrases import MOST_TOKENS_AN_ORDER, Phrase, shape_of, typed_in
from pbmserv.engine.notation.spelling import PlaceNames
from pbmserv.engine.notation.statements import Doubt, DoubtError, Statement
from pbmserv.engine.notation.tokens import SEA, WORD, Token, Tokeniser
from pbmserv.engine.orders import Order


class FormalReader:
    def __init__(self, grammar: str, game_map: GameMap, builders: Builders, odd: OddNames | None) -> None:
        self.grammar = load_grammar(grammar)
        self.place_names = PlaceNames(game_map, SEA in self.grammar.kinds, odd)
        self.tokeniser = Tokeniser(self.grammar, self.place_names)
        self._builders = builders

    def canonical(self, line: str) -> Order | None:
        """The order of a line that is spelt exactly as the server spells it."""
        words = line.split(" ")
        # Most lines that are not canonical show it in their first word.
        if self.tokeniser.word(words[0]).kind == WORD:
            return None
        order = self.order(list(map(self.tokeniser.word, words)))
        return order if isinstance(order, Order) and str(order) == line else None

    def order(self, tokens: Sequence[Token]) -> Order | Doubt | None:
        """What the tokens order, if they have the shape of one order."""
        if len(tokens) > MOST_TOKENS_AN_ORDER or not (tree := self.grammar.parse(shape_of(tokens))):
            return None
        try:
            order: Order = build(tree, [token.value for token in tokens], self._builders)
        except DoubtError as error:
            return error.doubt
        return order

    def statements(self, found: Sequence[Phrase], line: str) -> list[Statement] | None:
        """The orders of a line that has nothing else but courtesies."""
        statements = []
        for phrase in found:
            if phrase.stop and "?" in phrase.stop.text:
                return None
            if phrase.tokens:
                if (meaning := self.order(phrase.tokens)) is None:
                    return None
                statements.append(Statement(typed_in(line, phrase.tokens), meaning))
        # With a courtesy beside it, a lone `clear` may be conversation.
        is_lone = len(statements) == 1 and statements[0].text.isalpha() and not statements[0].text.isupper()
        has_courtesy = is_lone and sum(token.text.isalpha() for each in found for token in each.whole) > 1
        return None if has_courtesy else statements
