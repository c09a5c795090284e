"""Parts a sentence at its commas and conjunctions, and joins again the parts that make one clause."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import dropwhile, takewhile

from msgspec.structs import replace

from pbmserv.engine.notation.english import terms as kinds
from pbmserv.engine.notation.english.clauses import Precedent, intents_of, is_order, precedent_of, repeats
from pbmserv.engine.notation.english.roles import MOST_TERMS_A_CLAUSE, Role, roles_of
from pbmserv.engine.notation.english.sketches import Sketch
from pbmserv.engine.notation.english.terms import BREAK, spoken
from pbmserv.engine.notation.statements import Doubt, Intent, Meaning
from pbmserv.engine.notation.tokens import COUNT, TERRITORY, WORD, Token
from pbmserv.engine.orders import Order

# Each begins a new part. Those after which no order is read are also the first term of that part.
ASIDES = frozenset({"_BECAUSE", "_GREETING"})
LINKS = frozenset({BREAK, "_AND", "_THEN", "_BUT", "_SO"}) | kinds.SECOND_THOUGHTS | ASIDES
_JOINING = frozenset({BREAK, "_AND", "_BUT", "_THEN"})
_CARD_NAMES = frozenset({TERRITORY, "_JOKER", "_JOKERS"})
_OF_A_TRADE = frozenset({"TRADE", "_CARDS", "_JOKER", "_JOKERS"})
_CARDS_A_SET = 3


@dataclass(slots=True)
class Part:
    """Words that are read together. `links` are the terms between it and the part before."""

    terms: list[Token]
    links: list[Token] = field(default_factory=list)
    # What the game's own grammar makes of it, and what the English does.
    formal: Order | Doubt | None = None
    roles: Sequence[Role] = ()
    intents: Sequence[Intent] = ()
    before: Precedent | None = None
    is_listed: bool = False
    # Set where a part is known to be a try at an order, or known to be talk, whatever its words.
    is_try: bool | None = None
    sketch: Sketch | None = None

    @property
    def precedent(self) -> Precedent | None:
        return precedent_of(self.roles, self.intents[-1], self.before) if self.intents else None

    def is_after(self, *names: str) -> bool:
        return any(link.kind in names for link in self.links)

    @property
    def is_sequel(self) -> bool:
        return any(link.kind == "_THEN" or (link.text == ";" and self.formal) for link in self.links)

    @property
    def is_parted(self) -> bool:
        """Whether only a comma stands before it, as between the orders of the manual."""
        return all(link.text in (",", ";") for link in self.links)

    @property
    def is_aside(self) -> bool:
        return self.terms[0].kind in ASIDES

    @property
    def meanings(self) -> Sequence[Meaning | Doubt]:
        """Its orders, if it is that much."""
        if self.formal is not None:
            return [self.formal]
        return self.intents if self.intents and is_order(self.intents[0]) else ()

    def unread(self, is_try: bool) -> None:
        self.formal, self.intents, self.is_try = None, (), is_try

    def joined(self, other: "Part") -> "Part":
        """This part and the next as one, which is not yet read."""
        return Part(
            [*self.terms, *other.links, *other.terms],
            self.links,
            before=self.before,
            is_listed=self.is_listed,
        )


def split(terms: Sequence[Token], whole: Container[int] = ()) -> Iterator[tuple[list[Token], list[Token]]]:
    """Each run of terms between links, with the links before it. The last run may be empty.

    No link parts a run if it starts at one of the places `whole`.
    """
    terms = _with_lists(terms)
    links: list[Token] = []
    run: list[Token] = []
    for at, term in enumerate(terms):
        if term.kind == "_YES" and not at:
            yield [], [term]
            continue
        if term.start in whole and term.kind in LINKS:
            continue
        if not _is_link(terms, at):
            run.append(term)
            continue
        if spoken(run):
            yield links, run
            links = []
        run = [term] if term.kind in ASIDES else []
        if term.kind not in ASIDES:
            links.append(term)
    yield links, run if spoken(run) else []


def _is_link(terms: Sequence[Token], at: int) -> bool:
    term = terms[at]
    following = terms[at + 1].kind if at + 1 < len(terms) else ""
    if term.kind == "_BUT":
        return following != COUNT
    if term.kind == "_GREETING" and at and terms[at - 1].kind == "_ARTICLE":
        return False  # `Pass my regards on`
    return term.kind in LINKS and term.value != "list"


def _with_lists(terms: Sequence[Token]) -> Sequence[Token]:
    """Keeps together the names of a set of cards, and those that `each` speaks of."""
    found = {term.kind for term in terms} if len(terms) <= MOST_TERMS_A_CLAUSE else set()
    is_trade = not found.isdisjoint(_OF_A_TRADE)
    if not is_trade and "_EACH" not in found and not any(term.text == "both" for term in terms):
        return terms
    kept: list[Token] = []
    cards = 0
    for at, term in enumerate(terms):
        cards = 0 if term.kind == "TRADE" else cards + (term.kind in _CARD_NAMES)
        if (
            term.kind in (BREAK, "_AND")
            and kept
            and kept[-1].kind in (*_CARD_NAMES, "_AND", "_CARDS", "TRADE")
        ):
            following = dropwhile(_is_between, (each.kind for each in spoken(terms[at + 1 : at + 6])))
            ahead = list(takewhile(lambda kind: not _is_between(kind), following))
            if is_trade and cards < _CARDS_A_SET and _is_a_card(ahead):
                continue
            if not is_trade and ahead[:1] == [TERRITORY] and (ahead[1:2] != [COUNT] or "_EACH" in ahead):
                kept += [] if kept[-1].kind == "_AND" else [replace(term, kind="_AND", value="list")]
                continue
        kept.append(term)
    return kept


def _is_between(kind: str) -> bool:
    return kind in (BREAK, "_AND")


def _is_a_card(ahead: Sequence[str]) -> bool:
    """Whether the kinds of term that come next begin with a card, though it be misspelt."""
    if ahead[:1] == [COUNT]:
        return ahead[1:2] in (["_JOKER"], ["_JOKERS"])
    return bool(ahead) and (ahead[0] in _CARD_NAMES or ahead == [WORD]) and ahead[1:2] != [COUNT]


def clauses(parts: Sequence[Part], before: Precedent | None = None) -> list[Part]:
    """The parts, each with its intents, and joined where one is only the rest of another."""
    found: list[Part] = []
    for part in parts:
        roles = None if part.is_aside else roles_of(part.terms)
        if found and roles and _continues(found[-1], part, roles):
            last = found.pop()
            part, roles = last.joined(part), [*last.roles, *roles]
        if all(link.kind in _JOINING for link in part.links):
            part.before = found[-1].precedent if found else before
        if roles:
            _read(part, roles)
        if (
            part.before
            and len(part.intents) == 1
            and part.intents[0] == Intent(limits=part.intents[0].limits) != Intent()
            and found
        ):
            # `... and move 3 into Brazil` has turned out to be the advance of the attack before it.
            attack, limits = found[-1].intents[-1], part.intents[0].limits
            if len(found[-1].intents) == 1 and dict(attack.limits).keys().isdisjoint(dict(limits)):
                part = found.pop().joined(part)
                part.intents = [replace(attack, limits=(*attack.limits, *limits))]
        found.append(part)
    for part, following in zip(found[-2::-1], found[::-1], strict=False):
        _borrow_from_next(part, following)
    return found


def _read(part: Part, roles: Sequence[Role]) -> None:
    alone = intents_of(roles)
    if alone or len(rows := repeats(roles)) == 1:
        part.roles = roles
        part.intents = (
            part.before and not _stands_apart(part, alone) and intents_of(roles, part.before, part.is_sequel)
        ) or alone
    elif all(intents and intents[0].is_whole for intents in map(intents_of, rows)):
        part.roles, part.intents = rows[-1], [intent for row in rows for intent in intents_of(row)]
    if part.intents != alone:
        part.formal = None


def _stands_apart(part: Part, alone: Sequence[Intent]) -> bool:
    """Whether a part is a march as the manual writes it, and so borrows no verb."""
    return part.is_parted and part.formal is not None and bool(alone and alone[0].source)


def _continues(last: Part, part: Part, roles: Sequence[Role]) -> bool:
    """Whether a part is the rest of the clause before: `From Peru, 4 to Brazil`, `..., but leave 1`."""
    if not last.roles or not all(link.kind in _JOINING for link in part.links):
        return False
    if len(last.roles) + len(roles) > 20 or not intents_of([*last.roles, *roles]):
        return False
    head, tail = last.intents[:1], intents_of(roles)[:1]
    if last.meanings and part.formal is not None and not (head and head[0].places - {head[0].target}):
        return False
    if (
        head
        and head[0].action == "trade"
        and (len(head[0].cards) >= _CARDS_A_SET or not _is_a_card([term.kind for term in spoken(part.terms)]))
    ):
        return False
    if tail and tail[0].limits and not tail[0].places:
        return True
    if part.is_after("_AND") and tail and tail[0].places and not any(role.name == "verb" for role in roles):
        # Only `out of Peru and into Brazil` goes on.
        return bool(head and head[0].source) and [role.name for role in roles] == ["target"]
    if part.is_after("_THEN") or (head and head[0].action == "hold"):
        return False
    if [role.name for role in roles] == ["place"] and head and head[0].places:
        return False
    if head and head[0].is_whole:
        has_verb = any(role.name == "verb" for role in roles)
        return not has_verb and not (tail and is_order(tail[0]))
    is_heading = not head or not head[0].target or [role.name for role in last.roles] == ["place"]
    return (is_heading or not (tail and tail[0].is_whole)) and not (tail and tail[0].action == "hold")


def _borrow_from_next(part: Part, following: Part) -> None:
    """In `4 from Peru and 3 from Venezuela to Brazil`, the first clause takes the second's last place."""
    if len(part.intents) != 1 or len(following.intents) != 1 or not following.is_after("_AND", BREAK):
        return
    first, second = part.intents[0], following.intents[0]
    has_verb = any(term.kind in kinds.VERBS for term in following.terms)
    if has_verb or first.count is None or not (second.source and second.target):
        return
    if first.source and not first.target:
        part.intents = [replace(first, action=second.action, target=second.target)]
    elif (
        first.action == second.action == "send" and not first.source and following.roles[-1].name == "source"
    ):
        part.intents = [replace(first, source=second.source)]
