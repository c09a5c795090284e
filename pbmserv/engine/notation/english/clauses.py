"""Finds the one intent that a clause's roles make, if they make one."""

from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

from msgspec.structs import replace

from pbmserv.engine.notation.english.roles import LOOSE, Role, Roles
from pbmserv.engine.notation.statements import EVERYWHERE, THERE, Intent
from pbmserv.engine.orders import JOKER


class Precedent(NamedTuple):
    """What a clause may lend to the next in its sentence: its intent, its verb, and its kinds of role."""

    intent: Intent
    verb: str
    marks: frozenset[str]


_TARGETS = frozenset({"target", "arrow", "dash", "against"})
_PLACES = _TARGETS | LOOSE | {"source"}
_LIMITS = ("until", "rolls", "dice", "advance")
_OF_CARDS = frozenset({"cards", "joker", "jokers", "set_wanted"})
# A verb that gives way to a later one: `use 4 from Peru to attack Brazil`.
_VAGUE_VERBS = frozenset({"send", "take", "move"})
_WHOLE_ORDERS = frozenset({"pass", "still", "wait", "clear", "end", "done", "enough"})
_NAVAL = frozenset({"build", "load", "unload", "sail", "engage", "ally", "unally"})
_PLACING = frozenset({"put", "reinforce", "gets", "fortify"})


def intents_of(roles: Roles, before: Precedent | None = None, is_sequel: bool = False) -> list[Intent]:
    """What the roles ask for; none if they do not fit together.

    `before` is the clause before this one in its sentence, from which it may borrow a verb and a place. A
    sequel, after `then`, borrows no source: in `attack Egypt from India, then Congo` he has moved on.
    """
    if _is_trade(roles):
        return _trade(roles)
    intents = []
    for clause in _unlisted(roles):
        intent = _intent(_with_verb_of(clause, before) if before else clause)
        if intent is None:
            return []
        intents.append(_with_places_of(intent, clause, before, is_sequel) if before else intent)
    return intents


def is_order(intent: Intent) -> bool:
    """Whether an intent is enough of an order to be read or refused, and no mere `from Peru` or `attack!`."""
    if intent.action in _WHOLE_ORDERS or intent.action == "trade":
        return True
    has_amount = intent.count is not None or bool(intent.units)
    if intent.action in _NAVAL or intent.navies:
        return bool(intent.action and (intent.navies or intent.player or intent.target or intent.seas))
    if intent.action == "defend":
        return bool(intent.limits)
    if intent.source and intent.target:
        return True
    if not intent.places:
        return isinstance(intent.count, int) and intent.action in ("attack", "put")
    return has_amount if intent.action in ("", "send") else True


def repeats(roles: Roles) -> list[Roles]:
    """The clauses of a row that has no commas, as `Brazil 3 Peru 2`, if they all have one form."""
    times = sum(role.name == "count" for role in roles)
    for lead in range(3 if times > 1 else 0):
        size, odd = divmod(len(roles) - lead, times)
        clauses = [roles[start : start + size] for start in range(lead, len(roles), size or 1)]
        forms = {tuple(role.name for role in clause) for clause in clauses}
        # In `Peru 3 to Brazil 2 to Venezuela`, the 2 may as well leave Brazil.
        is_chain = lead and roles[lead - 1].name == "place" and any(role.name in _TARGETS for role in roles)
        if not odd and not is_chain and size > 1 and len(forms) == 1 and "count" in forms.pop():
            return [[*roles[:lead], *clause] for clause in clauses]
    return [roles]


def _unlisted(roles: Roles) -> Iterator[Roles]:
    """One clause for each territory of a list: `2 each in Peru and Brazil`."""
    choices = [
        [Role(role.name, [land]) for land in role.value] if role.name in _PLACES else [role] for role in roles
    ]
    if sum(len(choice) > 1 for choice in choices) > 1:
        yield [Role("talk")]
    else:
        yield from product(*choices)


def precedent_of(roles: Roles, intent: Intent, before: Precedent | None) -> Precedent | None:
    if intent.action in _WHOLE_ORDERS | {"trade"}:
        return None
    if intent.action in _NAVAL or (
        intent.count is None and intent.keep is None and intent.source and intent.target
    ):
        return Precedent(Intent(target=intent.target), "", frozenset())
    verb, marks = _verb_of(roles), frozenset(role.name for role in roles)
    if before and not verb and intent.action == before.intent.action:
        return Precedent(intent, before.verb, marks | before.marks)
    return Precedent(intent, verb, marks)


def _verb_of(roles: Roles) -> str:
    return next((role.value for role in reversed(roles) if role.name == "verb"), "")


def _with_verb_of(roles: Roles, before: Precedent) -> Roles:
    """A clause with no verb takes that of the one before, if it marks its places as that one does."""
    if before.verb in ("", "gets", "hold") or _verb_of(roles):
        return roles
    marks = {role.name for role in roles}
    is_like = marks & LOOSE <= before.marks or "source" in marks
    return [Role("verb", before.verb), *roles] if is_like else roles


def _with_places_of(intent: Intent, roles: Roles, before: Precedent, is_sequel: bool) -> Intent:
    last, has_verb = before.intent, bool(_verb_of(roles))
    if intent.source == THERE and last.target:
        return replace(intent, source=last.target)
    is_a_place_alone = (
        intent == Intent(intent.action, target=intent.target) and intent.target and not has_verb
    )
    if is_sequel and is_a_place_alone and last.target and (last.source or not before.marks):
        return Intent("onward", last.target, intent.target)
    if intent.action in _NAVAL or (intent.count is None and not intent.units):
        return intent
    if last.action == "hold" and last.keep is not None:
        return _after_keeping(intent, last, has_verb)
    if intent.source:
        borrows = last.target and last.source and not intent.target and not has_verb
        return replace(intent, action=last.action, target=last.target) if borrows else intent
    if (last.action, intent.action, last.target) == ("attack", "move", intent.target):
        return Intent(limits=(("advance", intent.count),)) if isinstance(intent.count, int) else intent
    if not (last.source and intent.target) or is_sequel:
        return intent
    # After `from Peru: Brazil 3`, `Argentina 2` is a march too; after `Peru 3 to Brazil`, a placement.
    is_march = intent.action != "put" or (not has_verb and {"source", "place"} <= before.marks)
    if is_march and (not has_verb or intent.action == last.action):
        return replace(intent, action=last.action, source=last.source)
    return intent


def _after_keeping(intent: Intent, kept: Intent, has_verb: bool) -> Intent:
    """What follows `leave 1 in Peru`: `and 2 in Brazil`, or `and send the rest to Brazil`."""
    if intent.action == "put" and not has_verb and isinstance(intent.count, int):
        return Intent("hold", intent.target, keep=intent.count)
    return intent if intent.source or intent.action in _PLACING else replace(intent, source=kept.source)


def _is_trade(roles: Roles) -> bool:
    return any(role.name in _OF_CARDS or role == ("verb", "trade") for role in roles)


def _trade(roles: Roles) -> list[Intent]:
    """`trade in Peru, Siam and a joker`, `cash my cards`, `play my three cavalry`."""
    cards: list[str] = []
    wanted, is_asked, is_of_cards = "", False, False
    for at, (name, value) in enumerate(roles):
        if name == "verb" and value in ("trade", "send", "put"):
            is_asked = True
        elif name == "place":
            cards += value
        elif name in ("joker", "jokers"):
            cards += [JOKER] * (2 if name == "jokers" or (at and roles[at - 1] == ("count", 2)) else 1)
        elif name in ("cards", "set_wanted"):
            wanted, is_of_cards = value or wanted, True
        elif name not in ("pay", "inward", "noun") and (name, value) not in _COUNTS_OF_CARDS:
            return []
    is_clear = (is_asked or is_of_cards) if cards else (is_asked and is_of_cards)
    return [Intent("trade", cards=tuple(cards), set_wanted=wanted)] if is_clear else []


_COUNTS_OF_CARDS = [("count", 1), ("count", 2), ("count", 3), ("count", "all")]


def _intent(roles: Roles) -> Intent | None:
    """The intent of a clause with no list in it."""
    roles = _with_advance(roles)
    verbs = [at for at, role in enumerate(roles) if role.name == "verb"]
    if len(verbs) > 2 or (len(verbs) == 2 and not _gives_way(*(roles[at].value for at in verbs))):
        return None
    single = {role.name: role.value for role in roles}
    once = [
        role.name for role in roles if role.name in ("count", "keep", "armour", "fighters", "sea", *_LIMITS)
    ]
    if len(set(once)) < len(once) or not single.keys().isdisjoint(("talk", "pay")):
        return None
    action = _action(roles, verbs[-1]) if verbs else ""
    is_all_in = single.get("count") == "all" and (verbs or "source" in single)
    if "inward" in single and not is_all_in and "advance" not in single:
        return None
    intent = _with_ends(_unplaced(action, roles, single), roles, verbs[-1] if verbs else None)
    return intent and _named(intent, single)


def _gives_way(first: str, second: str) -> bool:
    return first in _VAGUE_VERBS and second not in _WHOLE_ORDERS


def _with_advance(roles: Roles) -> Roles:
    """Tells the advance after an attack (`move 3 in`) from the verb (`advance 3 from Peru to Brazil`)."""
    names = [role.name for role in roles]
    for at, role in enumerate(roles):
        if role.name == "advance" and "count" not in names and not _PLACES.isdisjoint(names[at:]):
            return [*roles[:at], Role("verb", "send"), Role("count", role.value), *roles[at + 1 :]]
        tail = roles[at:]
        if role in (("verb", "move"), ("verb", "send")) and _is_moving_in(tail):
            return [*roles[:at], *(Role("advance", each.value) for each in tail if each.name == "count")]
    return roles


def _is_moving_in(roles: Roles) -> bool:
    names = sorted(role.name for role in roles if role.name not in ("noun", "with"))
    counts = [role.value for role in roles if role.name == "count"]
    return names == ["count", "inward", "verb"] and isinstance(counts[0], int)


def _action(roles: Roles, verb: int) -> str:
    action: str = roles[verb].value
    following = [role.name for role in roles[verb + 1 : verb + 2]]
    if action == "take":
        return "attack" if following == ["place"] else "send"
    if action in ("move", "send") and any(role.name == "against" for role in roles):
        return "attack"
    return action


def _unplaced(action: str, roles: Roles, single: dict[str, Any]) -> Intent:
    """An intent with all but its source and target."""
    count, keep = single.get("count", "mine" if "mine" in single else None), single.get("keep")
    if not isinstance(count, int):
        # Beside a number, `leaving 2` only tells what comes of it.
        keep = single.get("leaving", keep)
    if action == "hold" and isinstance(count, int):
        count, keep = None, count
    return Intent(
        action,
        count=count,
        keep=keep,
        units=tuple((kind, single[kind]) for kind in ("armour", "fighters") if kind in single),
        limits=tuple((limit, single[limit]) for limit in _LIMITS if limit in single),
        navies=tuple(role.value for role in roles if role.name == "navy"),
        seas=single.get("sea", ()),
        player=single.get("player"),
    )


def _with_ends(intent: Intent, roles: Roles, verb: int | None) -> Intent | None:
    """The intent with its source and target. Only a preposition or a verb gives a direction."""
    places = [(at, role) for at, role in enumerate(roles) if role.name in _PLACES]
    sources = [place for place in places if place[1].name == "source"]
    targets = [place for place in places if place[1].name in _TARGETS]
    loose = [place for place in places if place[1].name in LOOSE]
    if len(places) > 2 or len(sources) > 1 or len(targets) > 1:
        return None
    if len(loose) == 2:
        ends = _two_loose(intent.action, roles, loose[0][0], loose[1][0], verb)
        if ends is None:
            return None
        sources, targets = ([(at, roles[at])] for at in ends)
    elif loose and targets:
        if not _is_source(intent.action, roles, loose[0][0], targets[0][0]):
            return None
        sources = loose
    elif loose:
        end = "target" if sources else _end_of_lone(intent, roles, loose[0][0], verb)
        if end is None:
            return None
        sources, targets = (sources, loose) if end == "target" else (loose, [])
    if targets and targets[0][1].name == "dash" and not sources:
        return None
    source, target = (found[0][1].value[0] if found else None for found in (sources, targets))
    return replace(intent, source=source, target=target)


def _two_loose(
    action: str, roles: Roles, first: int, second: int, verb: int | None
) -> tuple[int, int] | None:
    """The source and the target in `Peru attacks Brazil` and in `attack Brazil with the 4 in Peru`."""
    if verb is None or action in ("put", "gets", "hold", "defend", "cancel"):
        return None
    if first < verb < second:
        return first, second
    if (roles[first - 1].name, roles[first].name, roles[second].name) == ("count", "site", "onto"):
        return first, second  # `Throw everything in Peru at Brazil`
    is_object = first == verb + 1 and action in ("attack", "reinforce", "fortify", "overrun")
    has_with = any(role.name == "with" for role in roles[first:second])
    return (second, first) if is_object and has_with and roles[second].name != "place" else None


def _is_source(action: str, roles: Roles, loose: int, target: int) -> bool:
    """Whether a place with no preposition, or with `in`, is where the armies for this target come from."""
    if action in ("put", "gets", "reinforce", "hold", "defend"):
        return False
    if roles[target].name == "against" and not action and roles[loose].name != "place":
        return False
    return loose < target or (roles[loose].name == "site" and roles[loose - 1].name == "count")


def _end_of_lone(intent: Intent, roles: Roles, at: int, verb: int | None) -> str | None:
    """Whether a clause's only place, which has no `from` or `to`, is its source or its target."""
    name, action = roles[at].name, intent.action
    if action == "hold" or (intent.keep is not None and intent.count is None and not action):
        return "source"
    if verb is None:
        return None if name == "place" and any(role.name == "with" for role in roles[at:]) else "target"
    if action == "gets":
        return "target" if at < verb else None
    if action in _PLACING or action in _NAVAL or action in ("cancel", "defend"):
        return "target"
    if at < verb:
        return "source"
    if action in ("attack", "overrun"):
        return None if name == "site" and at > verb + 1 else "target"
    return None if name == "place" else "target"


def _named(intent: Intent, single: dict[str, Any]) -> Intent | None:
    """The intent with the action that its verb, or its lack of one, comes to with these places."""
    action = intent.action
    has_ships = "ship" in single or "ships" in single
    if action in _WHOLE_ORDERS:
        return intent if intent == Intent(action) else None
    if action == "hold" and intent.source in (None, EVERYWHERE) and intent.keep is None:
        return Intent() if intent.count == "rest" else Intent("still")
    if has_ships and action in ("build", "put") and single.get("ships", 1) == 1:
        action = "build"
    elif has_ships and not intent.player:
        return None
    elif action == "build" and intent.count is not None:
        action = "put"
    elif not action:
        action = _unspoken_action(intent, single)
    elif action == "gets" or (action == "send" and not intent.source and _are_new(single)):
        action = "put"
    if action == "put" and intent.source:
        action = "move"
    return replace(intent, action=action)


def _are_new(single: dict[str, Any]) -> bool:
    """Whether these are the roles of `my new armies go to Peru`, or of `3 go on Peru`."""
    if "new" in single and "noun" in single and "verb" in list(single)[list(single).index("new") :]:
        return True
    names = [name for name in single if name in ("count", "mine", "verb", "site", "onto")]
    return len(names) > 2 and names[-2] == "verb" and names[-1] in LOOSE


def _unspoken_action(intent: Intent, single: dict[str, Any]) -> str:
    if "against" in single:
        return "attack"
    if intent.source and intent.target:
        has_with = "with" in single and intent.count is not None
        return "arrow" if has_with or "arrow" in single or "source" not in single else "send"
    if intent.source and intent.keep is not None and intent.count is None:
        return "hold"
    if not intent.target or (intent.count is None and not intent.units):
        return ""
    return "send" if single.keys() & _TARGETS and not single.keys() & {"new", "mine"} else "put"
