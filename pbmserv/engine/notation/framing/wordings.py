"""The ways in which people say what a mail does to their earlier orders, as patterns of lower-case text.

The patterns are of text that has been through `masked`, in which any words for earlier orders are a run of
`O`, and any for the last mail a run of `M`. Written out in each pattern, they would be slow to compile.
"""

import re
import string
from enum import Enum, auto


class Says(Enum):
    """What a cue says. The comments give one wording of each."""

    ALSO = auto()  # one more:
    KEEP = auto()  # keep my earlier orders
    REST_STANDS = auto()  # everything else stays the same
    INSTEAD = auto()  # here are my new orders
    RETHINK = auto()  # changed my mind
    SCRAP_THAT = auto()  # scrap that
    SCRAP_MAIL = auto()  # ignore my last mail
    SCRAP_ALL = auto()  # scrap my earlier orders
    UNDO = auto()  # undo that
    SWAP = auto()  # Peru instead of Brazil
    THIS_INSTEAD = auto()  # Peru 2 instead
    MAY_KEEP = auto()  # a small correction
    MAKE_THAT = auto()  # make that 2 in Peru
    MAY_DROP = auto()  # my final orders, honest
    MAY_UNDO = auto()  # can I undo that?


_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_MAIL = r"(?:e-?mail|mail|message|msg|reply|answer|note|submission)"
_ORDERS = r"(?:orders|moves|marches|placements|deployments?|attacks|instructions|ones|lines|set|lot|batch)"
_WHEN = r"(?:earlier|before|already|previously|so far|yesterday|today|this morning|last night|last time)"
_SENT = (
    rf"(?:that )?i(?:'ve| have)?(?: just| already)? (?:sent|said|wrote|ordered|gave)(?: you)?(?: {_WHEN})?"
)
_MY = r"(?:(?:all (?:of )?)?(?:my|the|those|any) |all )?"
_LAST_MAIL = rf"(?:my |the |that )?(?:last|previous|latest|earlier|prior) (?:{_MAIL}|one)|(?:that|my) {_MAIL}"
_MASKED = (
    rf"\b(?:(?P<O>{_MY}(?:earlier|previous|prior|last|old|other|existing|current|original|first|former)"
    rf" (?:{_ORDERS}|{_MAIL}s)(?: {_SENT})?|{_MY}(?:first|other|original) {_MAIL}"
    rf"|(?:{_MY}{_ORDERS}|those|what|whatever|everything|anything|all)"
    rf" (?:{_SENT}|(?:from |sent )?{_WHEN}|(?:in|from|of) (?:{_LAST_MAIL})))|(?P<M>{_LAST_MAIL}))\b"
)

_OLD = "[OM]++"
_MINE = r"(?:all )?(?:of )?my (?:orders|moves)"
_OLD_OR_MINE = rf"(?:{_OLD}|{_MINE}|them|those|that|it|everything)"
_REST = r"(?:everything else|all else|(?:all )?the (?:rest|others)(?: of (?:them|my orders|O++))?)"
_SAME = (
    r"(?:(?:still )?stands?|(?:(?:is|are|stays?|remains?) )?(?:unchanged|(?:the )?same|as before|as sent)"
    r"|(?:is|are) (?:still )?(?:fine|good|ok|valid)|still (?:apply|applies|counts?))"
)
_SCRAP = (
    r"(?:scrap|scratch|ignore|disregard|forget(?: about)?|cancel|delete|discard|drop|strike|bin|ditch"
    r"|withdraw|void|nix|belay|never ?mind|throw (?:out|away)|wipe|erase|remove|clear|retract)"
)
_REPLACE = r"(?:replac|supersed|overrid|overwrit)(?:es?|ing)"
_THESE = r"(?:this|these|the following|that)(?: (?:orders?|moves?|ones?|e?-?mail|message))?"
_THING = r"(?:order|move|marche?|placement|attack|thing|line|one|addition|bit)s?"
_I = r"(?:i(?:'ve|'d|'ll|'m| have| had| would| will| am)? )"
_HERE = r"(?:here(?:'s| is| are| come)|these are|this is|below are|i have|i've got|got|sending) "
_SOFT = (
    r"(?:(?:oh+|ah+|o+ps|whoops|doh|um+|hm+|sorry|apologies|ok|okay|well|so|right|no|wait|actually|hi|hello"
    r"|hey|yeah|btw|by the way|p\.?s|and|but|please|pls|kindly|just|now|can you|could you|let's"
    rf"|{_I}(?:like|want|need|wish) to)\b\.?[ ,:!-]{{0,6}}+)"
)
_ASIDE = r"(?: (?:please|pls|sorry|thanks|again|completely|entirely|(?:for )?this turn)){0,3}"
_END = r"[*_\"]*+ ?(?:[,.;:!)—–]++|-++(?= |$)|$|(?:and|then)\b)"
# Without a stop, what follows may be the order that is cancelled: `scrap that mid 4 -> egy`.
_ENDED = f"(?={_ASIDE}{_END})"
# Words that only speak of the mail itself. A clause of nothing else says what its one telling word does.
_ABOUT_THE_MAIL = (
    r"(?:i|we|'?(?:ve|d|ll|m|re|s)|you|me|my|the|a|an|one|two|some|few|couple|this|that|these|those|it|here"
    r"|there|is|are|am|was|have|had|got|do|can|could|would|will|let|like|want|need|meant|to|of|for|in|on|with"
    r"|just|only|quick|small|little|last|please|now|also|and|again|realised|realized|noticed|above|below"
    rf"|following|send|sending|sent|use|make|list|set|all|everything|before|earlier|{_MAIL}|{_THING}|{_OLD})"
)


def _loosely(telling: str) -> str:
    """A whole clause with one or two of these words in it, and no others but those about the mail."""
    told = rf"(?:(?:{_ABOUT_THE_MAIL}[ ']){{0,9}}(?:{telling})\b ?){{1,2}}"
    return rf"{told}(?:{_ABOUT_THE_MAIL}\b ?){{0,9}}(?= ?(?:[,.:!)]|- |$))"


# Each stands at the start of a clause. The first that matches is taken.
_CLAUSES = {
    Says.UNDO: (
        rf"(?:(?:undo|un-do|revert|reverse|roll ?back|take back)(?: (?:that|it|this|{_OLD}|last"
        rf"|(?:my |the |that )?(?:(?:last|latest) {_THING}|(?:last |latest )?changes?)))?"
        rf"|{_I}?(?:take|put) (?:that|it|them) back|(?:(?:\w+ ){{0,2}}back|revert|return) to"
        rf" (?:{_OLD}|(?:how|the way|what) (?:it was|they were|things were|i had)(?: before)?)"
        rf"|(?:restore|reinstate|bring back|put back) {_OLD}|(?:bring|put) {_OLD} back|ctrl[-+ ]?z){_ENDED}"
    ),
    Says.REST_STANDS: (
        rf"(?:keep|leave) {_REST} (?:{_SAME}|as (?:is|it is|they are))|keep {_REST}{_ENDED}|{_REST} {_SAME}"
        r"|otherwise (?:unchanged|the same|as before)|no other changes?"
    ),
    Says.KEEP: (
        rf"(?:keep(?:ing)?|retain) (?:{_OLD}|{_MINE})(?: too| as well| as they are)?|{_OLD} {_SAME}"
        rf"|(?:{_THESE} (?:is|are|goes|go|comes?) )?(?:in addition to|on top of|as well as|along with|besides"
        rf"|together with|further to|adding to|to go with) (?:{_OLD}|{_MINE}|that|those)"
        rf"|(?:add|append)(?: {_THESE})? to {_OLD_OR_MINE}|(?:do not|don't) (?:{_SCRAP}|{_REPLACE}) {_OLD}"
        r"|(?:same )?as before,? (?:plus|(?:and|but) (?:also|add))"
        rf"|(?:leave|don't touch) {_OLD}(?: alone| be| as they are)?{_ENDED}"
    ),
    Says.INSTEAD: (
        rf"(?:{_THESE} (?:should |will )?)?{_REPLACE}(?: {_OLD_OR_MINE}| all|(?= with| ?[:.!]|$))"
        rf"(?: with(?: {_THESE})?)?|(?:(?:do|use|try|take|make it|go with) )?(?:{_THESE} )?"
        rf"(?:(?:instead|in place) of (?:{_OLD_OR_MINE}|all that)|instead(?! of)(?: do\b)?)"
        rf"|(?:use |{_HERE})?(?:my |the |some |a |these )?(?:new|revised|replacement|fresh)(?: set of)?"
        r" (?:orders|moves|plan|set|deployment|placements)(?: are| is)?(?: below| follow| instead)?"
        rf"|change {_MINE} to(?: {_THESE})?|start(?:ing)? (?:over|again|afresh|from scratch)"
        r"|from (?:scratch|the top)|clean slate|do-?over|take (?:two|2)|"
        + _loosely(r"redo(?:ing)?|(?:new|updated|revised|corrected) (?:orders|moves|set|list)")
    ),
    Says.SCRAP_MAIL: rf"{_SCRAP} M++{_ENDED}",
    Says.SCRAP_ALL: rf"{_SCRAP} (?:O++|all (?:of )?that|(?:it|that|them) all){_ENDED}",
    Says.SWAP: rf"{_SCRAP} (?:my|the|that|this) (?!and|then)(?:\w+ )?{_THING}(?<!s)(?<!thing)",
    Says.SCRAP_THAT: rf"(?:{_SCRAP} (?:that|it|those|them|the above)|never ?mind|nvm|disregard){_ENDED}",
    Says.RETHINK: (
        rf"{_I}?(?:have )?chang(?:ed|ing) my mind|(?:a )?change of (?:plans?|mind|heart)|plan b"
        rf"|plans? (?:have |has )?changed|(?:on |{_I}?(?:had|having) )?second thoughts?|on reflection"
        rf"|{_I}(?:reconsidered|rethought (?:it|this)|had a rethink)|thinking (?:again|about it again)"
    ),
    Says.ALSO: (
        _loosely(
            r"add(?:ing|ed|itions?|itional)?|append(?:ing)?|tack|more(?! to (?:that|it)\b)|another|extra"
            r"|supplementary|plus|forgot(?:ten)?|missed|left (?:\w+ )?(?:out|off)|overlooked|include|further"
        )
        + rf"|{_I}?(?:(?:almost|nearly|also|totally) )?(?:forgot(?:ten)?|missed|left out)"
        rf"(?: (?:one more|one|an?|this|these|something|a couple|two)(?: {_THING})?)?"
        rf"(?: to(?: (?:add|say|mention|include)(?: {_THESE})?(?! [0-9]))?)?"
        rf"|{_I}?left (?:one|this|something) out|(?:{_HERE}|add )?"
        r"(?:(?:one|two|a few|a couple|some) (?:more|other|last|extra|further|additional)"
        r"|another|(?:an )?(?:additional|extra|further)|more)"
        rf"(?: {_THING}(?: to add)?|(?= ?(?:[,:.!]|- |for |$)))"
        rf"|(?:also )?(?:add|adding|append|include)(?: {_THESE}(?: too| as well)?|(?= ?[:.,]|$)"
        r"|(?! (?:[0-9]|(?:an?|all|the|one|two|three|four|five|six|seven|eight|nine|ten|to|another) )))"
        rf"|{_THESE} (?:too|as well)|(?:an? |one )?(?:addition|addendum|postscript)|in addition|additionally"
        r"|on top of that|while (?:(?:i'm|we're) at|i think of) it|before i forget|also|plus|and|p\.?s\.?"
    ),
}
# Each ends the clause of an order.
_SUFFIXES = {
    Says.KEEP: rf"(?:in addition to|on top of|as well as|along with) (?:{_OLD}|{_MINE})",
    Says.INSTEAD: rf"(?:instead|in place) of {_OLD}",
    Says.THIS_INSTEAD: "instead",
    Says.ALSO: "too|as well|in addition",
}
# Each may stand anywhere in a line that is not understood.
_HINTS = {
    Says.MAY_UNDO: rf"undo|revert|(?:use|go with|stick (?:to|with)|prefer) {_OLD}",
    Says.MAY_KEEP: (
        r"forgot\w*(?! (?:about|it was|my (?!order|move)|to (?:reply|answer|play|send|write)))|adding(?! me)|"
        r"(?:missed|left)(?: \w+)? (?:out|off)|addition\w*|addendum|append\w*|correction|amend\w*"
        r"|tweak|(?:one|small|slight|minor|quick|little|tiny) (?:change|fix|update|edit|adjustment)"
        rf"|(?:more|extra|another|further) (?:order|move|thing)s?"
        r"|one more(?! (?:in|on|to|army|troop|turn|day|time))|tack"
        rf"|(?:keep\w*|plus|with|to|besides|as|of) {_OLD}|unchanged|as before"
        r"|everything else (?:stays|remains)|(?:they|those|others|rest|else|orders) still stands?"
    ),
    Says.MAKE_THAT: r"make that",
    Says.MAY_DROP: (
        rf"{_REPLACE}|never ?mind|chang\w+ my mind"
        rf"|{_SCRAP} (?:{_OLD}|it|(?:all )?(?:my |the )?(?:plans?|turn|next turn))"
        r"|(?:new|updated|revised|final|corrected|different|full|complete) (?:set of )?orders"
    ),
}


def _any_of(wordings: dict[Says, str]) -> str:
    return "(?:" + "|".join(f"(?P<{says.name}>{wording})" for says, wording in wordings.items()) + ")"


# Left to `re` to compile on first use, since most runs of the program read no mail.
CLAUSE = rf"[ *_\"•(-]{{0,9}}+{_SOFT}{{0,5}}{_any_of(_CLAUSES)}(?![\w']){_ASIDE}(?P<end>{_END})?[*_\"]*+"
WITHIN = rf" {_any_of(_SUFFIXES)}(?={_ASIDE} ?(?:[,.;:!)]|$))| also(?= )"
HINT = rf"\b{_any_of(_HINTS)}\b"


def masked(line: str) -> str:
    """The line as the patterns read it. Every character keeps its place."""
    return re.sub(_MASKED, lambda found: str(found.lastgroup) * len(found[0]), line.translate(_LOWER))


def said_by(found: re.Match[str]) -> Says | None:
    return next((Says[name] for name, text in found.groupdict().items() if text and name != "end"), None)
