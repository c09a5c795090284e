"""Reads a person's answer to a question as yes, no or unclear."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Literal

Answer = Literal["yes", "no", "unclear"]

_CHARACTERS_READ = 1000
_MOST_WORDS_OF_A_PLAIN_YES = 25
_SIGNS = {"[👍👌✅✔🙋🤘💯]|\\+1\\b|\\b100%": " yes, ", "[👎❌🚫]": " no, "}
_CONTRACTIONS = {
    r"\bi ?a?m\b": "i'm",
    r"\bi will\b": "i'll",
    r"\bi would\b": "i'd",
    r"\bwe are\b": "we're",
    r"\blets\b|\blet us\b": "let's",
    r"\b(that|it) ?i?s\b": r"\1's",
    r"\bcan ?not\b|\bcant\b": "can't",
    r"\bwill not\b|\bwont\b": "won't",
    r"\b(do|did|would|could)(?: not|nt)\b": r"\1n't",
}
_START = (
    r"(?:^|(?<=[,.!?;:\n(-])) *"
    r"(?:(?:o+h+|ah+|hi|hey|hello|well|so|but|and|sorry|sadly|hell|heck|omg|(?:my )?god|wow|um+|hm+) )*"
)
_END = r"(?= *(?:$|[^\w\s']|\n|(?:thanks?|please|sorry|mate|man|then|but|and|too|though)\b))"
_YES_WORDS = (
    r"y+e+s+|ye[ap]h?|yeah+|yup|yea|aye|ok(?:ay|ey)?|(?:i )?confirm(?:ed)?|ja|oui|sí|sim|tak|да"
    r"|absolutely|definitely|certainly|of course|sure (?:thing|am)|ya sure"
)
_YES_ALONE = (
    r"y|k|ya|yah|si|sure|for sure|indeed|(?:i )?(?:accept(?:ed)?|agreed?|approved?)|go ahead|go for it"
    r"|(?:please )?do it|please do|correct|that's (?:right|correct|me)|i'm (?:quite )?sure|i do|affirmative"
)
_TAKE_PART = (
    r"(?:play|join|make (?:it|this)|do (?:it|this|that)|take (?:part|it|this)|commit|manage|spare|keep up|fit"
    r"|be (?:able|playing|joining|around|in)|have (?:the )?time|find (?:the )?time|this|right now|now"
    r"|at|i'm|sadly)"
)
# Each is a pattern of the answer's text in lower case.
_PATTERNS = {
    # They hold a negation, and mean yes.
    "eager": r"\bwhy (?:the \w+ )?not\b|\b(?:can't|couldn't) (?:wait|resist|refuse|say no)\b"
    r"|\bwouldn't miss\b|\bdon't mind if i do\b|\bhow (?:could|can) i (?:refuse|resist|say no)\b"
    r"|\bno (?:problem|prob|worries)\b|\bthought you'd never ask\b|\bsay no more\b"
    r"|\bdon't (?:count|leave) (?:me|us) out\b"
    r"|\bi (?:already |did |have )?(?:said|say|answered) yes\b(?<!did i say yes)"
    r"|\b(?:can|may) i still (?:play|join)(?: in)?(?: please)? ?(?:\?|$)"
    r"|\bis it too late (?:for me )?to (?:play|join)\b(?: in)?\??",
    # They hold a way of saying yes, and mean no.
    "spurns": r"\b(?:don't|never|can't|no need to) (?:count|consider|deal|put|sign|add|include) (?:me|us)\b"
    r"(?: (?:in|down|up)\b)?|\b(?:don't|can't) count on me\b|\brain ?check\b\??"
    r"|\b(?:don't|never)(?: ever)? (?:invite|ask|send|e?-?mail) me\b(?: \w+){0,4}? again\b",
    "agrees": rf"{_START}(?:(?:{_YES_WORDS})\b(?! (?:not|no|so|wh[oa]t?|when|how)\b)|(?:{_YES_ALONE}){_END})"
    rf"|\bbut (?:yes|sure|ok|okay){_END}",
    "joins": r"\b(?:count|consider|deal|put) (?:me|us) (?:in|down)\b|\bsign (?:me|us) up\b"
    r"|\bi'll (?:play|join|take (?:a seat|part))\b|\b(?:save|keep) me a (?:seat|place|spot)\b"
    rf"|\b(?:count on me|i want in|let me in|challenge accepted|i'll be there|i can (?:play|join)){_END}"
    r"|\b(?:i'm|we're|i'd be) (?:so |totally |definitely |all |also )?(?:game\b|up for\b|keen\b|on board\b"
    rf"|(?:in|down)(?:{_END}| (?:for|as well)\b))|\bi'm (?:playing|joining){_END}"
    rf"|{_START}(?:(?:totally |so |all )?in|me too|(?:please )?(?:add |include )?me|(?:i'm )?ready"
    rf"|up for (?:it|that)|game on|bring it(?: on)?|you bet|you're on|deal|go on){_END}"
    rf"|{_START}let's (?:go+|play|do (?:it|this)|roll|start|begin|have a go|give it a)\b",
    "likes": r"\bsounds? (?:like )?(?:really |very )?(?:good|great|fun|fine|awesome|brilliant|a plan)\b"
    rf"|\b(?:love|like|happy|glad|delighted|want) to(?: play| join(?: in| you(?: all)?)?| try)?"
    rf"(?!,? but\b){_END}|\bi'd (?:love|like) (?:that|it){_END}"
    r"|\bgive it a (?:go|try|shot)\b|\blooking forward\b|\b(?:with pleasure|be delighted)\b"
    r"|\blooks (?:good|right|fine)\b|\b(?:works for|fine (?:by|with)|suits) me\b|\bready when you are\b"
    rf"|\bi'm (?:very |definitely )?(?:interested|available|free){_END}"
    rf"|{_START}(?:great|cool|awesome|brilliant|perfect|fine|al+ ?right|gladly|totally|good idea){_END}",
    "refuses": rf"{_START}(?:(?:no+|n|non|cancel|stop|never ?mind|pass|out|no way){_END}"
    r"|(?:nope|nah|nein|нет)\b|no (?:i|i'm|i'll|i'd|not|don't)\b)"
    r"|\b(?:count|leave) (?:me|us) out\b|\bsit(?:ting)? (?:this|it)(?: one| game| round)? out\b"
    rf"|\b(?:i'm|we're) out(?:{_END}| (?:this|for)\b)"
    r"|\b(?:i'll|i|to|gonna|must) (?:pass|skip|decline|bow out)\b"
    r"|\bnot (?:this (?:time|one|round|game|year|month)|a chance|for me|interested"
    r"|(?:really )?my (?:thing|cup)|now|right now|today|me)\b"
    r"|\b(?:absolutely|definitely|certainly|course|afraid|unfortunately|sadly|rather|better) not\b"
    r"|\bno (?:thank|thx|ta\b)|\b(?:to|must) say no\b|\bno can do\b|\bwish i could\b"
    r"|\b(?:next|another|other) time\b|\bchanged my mind\b|\b(?:fun|ahead|on|play) without me\b"
    r"|\bso no(?=[.!,]|$)|\bgive (?:it|this(?: one)?) a miss\b",
    "objects": rf"\b(?:can't|won't|couldn't)(?: really)?(?:{_END}| {_TAKE_PART}\b)"
    r"|\b(?:unable|not able)\b|\bdon't (?:really )?(?:want|have|think|fancy|do|like)\b"
    r"|\b(?:too busy|too much (?:going )?on|swamped|no time|not (?:in|playing|joining|going|up for|keen))\b",
    "doubts": r"\b(?:maybe|perhaps|possibly|probably|might|depends|unsure|not (?:yet )?sure|not yet)\b"
    r"|\blet (?:me (?:think|check|see|ask)|you know)\b|\b(?:don't know|dunno|get back to you)\b"
    r"|\byes (?:and|or) no\b"
    r"|\b(?:only if|as long as|unless|provided)\b|\bif\b(?! (?:you|that's|it's (?:ok|not too)"
    r"|there(?:'s| is)))",
    # An "ok" before a question only shows that he has read it.
    "asks back": r"^\W*(?:ok|okay|cool|great|sounds \w+)\b[ ,]*(?:but |so )?(?:how|wh[a-z]+|is|does"
    r"|do)\b[^.!\n]*\?",
    "reserves": r"\?|n't\b|\b(?:no|not|never|but|except|only|if|unless|later|wait|after|keep|kidding)\b",
    "thinks better": rf"{_START}(?:actually |wait,? )?no\b|\bi'm (?:staying|still (?:in|playing))\b"
    r"|\b(?:i'll|i'd rather|i want to|let me) (?:stay|keep|carry on|continue|play on)\b"
    r"|\b(?:keep|leave) (?:my|me in|it|things|playing)\b"
    r"|\b(?:forget|scrap|ignore|cancel) that\b|\bdon't (?!know|understand)"
    r"|\b(?:mistake|by accident|didn't mean|kidding|joking|second thoughts?)\b",
    "automatic": r"\bout of (?:the )?office\b|\bauto(?:mat\w+|-?)[ -]?(?:reply|response|message)\b"
    r"|\b(?:limited|no|intermittent) access to\b|\bthank(?:s| you) for your (?:e-?mail|message)\b"
    r"|\b(?:respond|reply|get back)\b[^.]{0,40}\b(?:when i (?:return|get back|'?m back)|(?:up)?on my return)"
    r"|\b(?:urgent|immediate) (?:matters?|assistance|enquir|inquir|quer)|\bannual leave\b"
    r"|\bplease (?:contact|direct)\b|\byour (?:e-?mail|message|request|ticket) (?:has been|was|will)\b",
}


def yes_or_no(lines: Iterable[str]) -> Answer:
    """What typed lines answer to an invitation or an offer. A yes may come with wishes or questions."""
    text = _pattern("spurns").sub(", no,", _pattern("eager").sub(", yes,", _simplified(lines)))
    if _has("automatic", text):
        return "unclear"
    # What is only asked about is not said.
    said = re.sub(r"(?:^|(?<=[,.!?\n]))[^,.!?\n]*\?", ",", text)
    is_yes = _has("joins", said) or _has("agrees", said)
    if _has("asks back", text) and not _has("joins", said):
        return "unclear"
    if _has("refuses", said):
        is_polite = not _has("joins", said) and not re.search(r"\bye", said)
        return "no" if not is_yes or is_polite else "unclear"
    if is_yes:
        first = next(filter(str.strip, re.split(r"[.!\n]|\b(?:but|though) i\b", said)))
        is_taken_back = _has("objects", said) and not _has("joins", said) and not re.search(r"\bye", said)
        return "unclear" if _has("doubts", first) or is_taken_back else "yes"
    if _has("doubts", text):
        return "unclear"
    return "no" if _has("objects", said) else "yes" if _has("likes", said) else "unclear"


def is_plain_yes(lines: Iterable[str]) -> bool:
    """Whether the lines say yes with no reservation, as it takes to do what cannot be undone."""
    text = _pattern("eager").sub(",", _simplified(lines))
    if any(_has(name, text) for name in ("refuses", "spurns", "automatic")):
        return False
    return any(
        _has("agrees", line) and not _has("reserves", line) and not _has("doubts", line)
        for line in text.split("\n")
        if len(line.split()) <= _MOST_WORDS_OF_A_PLAIN_YES
    )


def is_retraction(lines: Sequence[str]) -> bool:
    """Whether the lines turn down what their writer had asked for himself: "No wait, I will stay"."""
    thinks_better = not sounds_automatic(lines) and _has("thinks better", _simplified(lines))
    return thinks_better or yes_or_no(lines) == "no"


def asks_for_a_seat(lines: Sequence[str]) -> bool:
    """Whether the lines say "count me in", where a bare yes may be about anything."""
    return yes_or_no(lines) == "yes" and _has("joins", _simplified(lines))


def sounds_automatic(lines: Iterable[str]) -> bool:
    """Whether the lines have the stock phrases of an away note."""
    return _has("automatic", _simplified(lines).replace("\n", " "))


def _simplified(lines: Iterable[str]) -> str:
    """The start of the text in lower case, with one spelling for each contraction. A barred line is ours."""
    text = "\n".join(line for line in lines if not line.startswith("|")).strip()[:_CHARACTERS_READ]
    text = re.sub(r"(?<!\w)'|'(?!\w)|[\"“”*_]", "", re.sub("[‘’`´]", "'", text.lower()))
    for pattern, spelling in (_SIGNS | _CONTRACTIONS).items():
        text = re.sub(pattern, spelling, text)
    return re.sub(r"[^\S\n]+", " ", re.sub(r"[^\w\s,.!?;:()']", " , ", text))


def _has(name: str, text: str) -> bool:
    return _pattern(name).search(text) is not None


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(_PATTERNS[name])
