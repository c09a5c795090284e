"""Finds whose a territory is said to be: `to Ann in Alaska`, `on Ann's Alaska`, `give Ann 3 in Alaska`."""

from collections.abc import Sequence

from msgspec.structs import replace

from pbmserv.engine.notation.english.terms import PREPOSITIONS, VERBS
from pbmserv.engine.notation.phrases import Players, with_player_at
from pbmserv.engine.notation.statements import Holder
from pbmserv.engine.notation.tokens import TERRITORY, WORD, Token

_MOST_TERMS = 80
_MATES = frozenset({"mate", "teammate", "partner"})
PRONOUNS = frozenset({"his", "her", "their"})
_GIVING = frozenset({"give", "giving", "gift", "donate", "lend", "hand", "send", "pass"})
_SITES = frozenset({"_IN", "_AT", "_ON", "_TO"})
_TAKING_A_PLACE = PREPOSITIONS | VERBS


def without_holders(terms: Sequence[Token], line: str, players: Players) -> tuple[list[Token], list[Holder]]:
    """The terms as they would be with no player named, and what they said of each."""
    kept, holders = list(terms), list[Holder]()
    at = 1
    while at < len(kept) <= _MOST_TERMS:
        if holder := _take_holder(kept, at, line, players):
            holders.append(holder)
        at += 1
    return kept, holders


def _take_holder(terms: list[Token], at: int, line: str, players: Players) -> Holder | None:
    """If a holder is named at this place, take his name out."""
    lead, start = terms[at - 1], at + (terms[at].text == "my")
    if start + 1 >= len(terms) or (lead.kind not in _TAKING_A_PLACE and lead.text not in _GIVING):
        return None
    word, marked = terms[start], with_player_at(terms, start, line, players)
    if word.kind == TERRITORY:
        return None
    end = start + 1 + (len(terms) - len(marked) if marked else 0)
    player = str(marked[start].value) if marked else None
    owns = terms[end - 1].text.endswith("'s") and word.kind == WORD
    name = line[word.start : terms[end - 1].end - 2 * owns]
    is_mate = name.lower() in _MATES
    if owns or word.text in PRONOUNS:
        site, land = None, end
    elif not (player or is_mate) or not (lead.kind == "_TO" or lead.text in _GIVING):
        return None
    else:
        site = next((each for each in range(end, len(terms)) if terms[each].kind in _SITES), len(terms))
        land = site + 1
        if lead.kind == "_TO" and site != end:
            return None
    land += land < len(terms) and terms[land].text == "the"
    if land >= len(terms) or terms[land].kind != TERRITORY:
        return None
    holder = Holder(str(terms[land].value), name, player, is_mate)
    if site is not None:
        terms[site] = replace(terms[site], kind="_TO")
    del terms[at : end + (site is not None and lead.kind == "_TO")]
    for place in range(at):
        if terms[place].text in _GIVING:
            terms[place] = replace(terms[place], kind="MOVE", value="move")
    return holder
