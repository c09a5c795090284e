"""Decides from a mail's cues what it does to the orders that came before it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from pbmserv.engine.notation.cleaning import shortened
from pbmserv.engine.notation.framing.cues import Cue
from pbmserv.engine.notation.framing.wordings import Says
from pbmserv.engine.order_sheet import is_word
from pbmserv.engine.orders import Clear, Pass
from pbmserv.engine.script import Refused

UNCLEAR = "unclear-mail"

_CHOICE = "send the orders again below the word ALSO to add them, or INSTEAD to replace all your earlier ones"
_BOTH = f"this mail says both to add to your earlier orders and to replace them; {_CHOICE}"
_DOUBTFUL = f"this may mean that your earlier orders stay, or that they go; {_CHOICE}"
_AFTERTHOUGHT = "it is not clear which orders this takes back; send only those that you want"
_SWAP = "this changes only some of your orders; send all that you want, below the word INSTEAD"
_NOTHING_FOLLOWS = (
    "it is not clear what this takes back; write UNDO for your last mail, or CLEAR for all your orders"
)
_UNDO_ALONE = "to take back your last mail, send the word UNDO with no new orders"

_ADDING = (Says.ALSO, Says.KEEP, Says.REST_STANDS)
_VAGUE = (Says.RETHINK, Says.SCRAP_THAT, Says.THIS_INSTEAD)
_REPLACING = (Says.INSTEAD, Says.SCRAP_MAIL, Says.SCRAP_ALL, *_VAGUE)


class UnclearMailError(Exception):
    """No order of the mail can be taken, as it is not clear what they are to do."""

    def __init__(self, number: int, text: str, reason: str) -> None:
        super().__init__(reason)
        self.refused = Refused(number, shortened(text), UNCLEAR, reason)


@dataclass(frozen=True)
class Manner:
    """What a mail says of earlier orders. With `mend`, it replaces only those about the same thing.

    A mail that says nothing may still hint. It is then refused, if orders stand and the usual rule would
    go against the hint: `if_kept` and `if_replaced` are those refusals.
    """

    says: Literal["", "also", "mend", "instead", "undo", "clear"] = ""
    if_kept: Refused | None = None
    if_replaced: Refused | None = None
    # Where it says so.
    cue: Cue | None = field(default=None, compare=False)

    def refusal(self, reason: str) -> Refused:
        number, text = (self.cue.number, self.cue.text) if self.cue else (0, self.says.upper())
        return Refused(number, shortened(text), UNCLEAR, reason)


def manner_of(cues: Sequence[Cue], orders: Sequence[tuple[int, object]], has_talk: bool) -> Manner:
    """Raises UnclearMailError. `orders` are all the mail's, by line number, with None for a refused one."""
    numbers = [number for number, order in orders if not is_word(order)]
    words = {type(order) for _, order in orders}

    def first(*kinds: Says) -> Cue | None:
        # Below an order, `also` and `make that` only link the lines of one mail.
        counted = (cue for cue in cues if not (cue.says in (Says.ALSO, Says.MAKE_THAT) and cue.follows_order))
        return next((cue for cue in counted if cue.says in kinds), None)

    adding, replacing = first(*_ADDING), first(*_REPLACING)
    if swap := first(Says.SWAP):
        raise UnclearMailError(swap.number, swap.text, _SWAP)
    if not numbers:
        return _without_orders(cues, words, has_talk, adding)
    if undo := first(Says.UNDO):
        raise UnclearMailError(undo.number, undo.text, _AFTERTHOUGHT if undo.follows_order else _UNDO_ALONE)
    for cue in cues:
        if cue.says in _REPLACING and cue.follows_order and (cue.says in _VAGUE or cue.number < max(numbers)):
            raise UnclearMailError(cue.number, cue.text, _AFTERTHOUGHT)
    if adding and replacing:
        later = max(adding, replacing, key=lambda cue: cue.number)
        raise UnclearMailError(later.number, later.text, _BOTH)
    if adding:
        return Manner("also" if first(Says.ALSO, Says.KEEP) else "mend", cue=adding)
    if sure := first(*(says for says in _REPLACING if says is not Says.THIS_INSTEAD)):
        return Manner("instead", cue=sure)
    below_all = (cue for cue in cues if cue.says is Says.ALSO and cue.number > max(numbers))
    keeping = first(Says.MAY_KEEP, Says.MAKE_THAT) or next(
        (cue for cue in below_all if ":" not in cue.text), None
    )
    # In answer to a refusal, `Peru 2 instead` may be about the refused line alone.
    return Manner("", _doubt(first(Says.THIS_INSTEAD, Says.MAY_DROP)), _doubt(keeping))


def _without_orders(cues: Sequence[Cue], words: set[type], has_talk: bool, adding: Cue | None) -> Manner:
    """The manner of a mail that holds at most PASS, WAIT and CLEAR, which are its `words`."""
    said = {cue.says: cue for cue in reversed(cues)}
    if Clear in words:
        if cue := said.get(Says.UNDO):
            raise UnclearMailError(cue.number, cue.text, _NOTHING_FOLLOWS)
        return Manner()
    if Says.UNDO in said or (Says.SCRAP_MAIL in said and Says.SCRAP_ALL not in said):
        return Manner("undo", cue=said.get(Says.UNDO) or said[Says.SCRAP_MAIL])
    if (cue := said.get(Says.MAY_UNDO)) and not has_talk:
        raise UnclearMailError(cue.number, cue.text, _UNDO_ALONE)
    if Says.SCRAP_ALL in said and not adding:
        return Manner("clear", cue=said[Says.SCRAP_ALL])
    if Says.INSTEAD in said and Pass in words and not adding:
        return Manner("instead", cue=said[Says.INSTEAD])
    cue = next((said[says] for says in (*_REPLACING, Says.MAY_DROP) if says in said), None)
    if cue is None or (adding and adding.says is not Says.ALSO and Pass in words):
        return Manner("also" if adding and words else "")
    if Pass in words or cue.says in (Says.MAY_DROP, Says.INSTEAD):
        doubt = Refused(cue.number, shortened(cue.text), UNCLEAR, _NOTHING_FOLLOWS)
        return Manner("", doubt, doubt)
    if not words and not has_talk:
        raise UnclearMailError(cue.number, cue.text, _NOTHING_FOLLOWS)
    return Manner()


def _doubt(cue: Cue | None) -> Refused | None:
    return Refused(cue.number, shortened(cue.text), UNCLEAR, _DOUBTFUL) if cue else None
