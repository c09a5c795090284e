"""Tells whether a command has a userid and a password in it, since a line may fit with or without."""

import re
from difflib import get_close_matches

from pbmserv.club.accounts import members
from pbmserv.commands import parser
from pbmserv.commands.handlers.master_actions import ACTIONS
from pbmserv.commands.handlers.preferences import preference_named
from pbmserv.commands.parser import NotACommandError
from pbmserv.commands.prepared import Invocation
from pbmserv.inbox.sender import Sender
from pbmserv.inbox.suspects import ODD_WORD_IN_LINE

# Slots whose first word shows that it is no userid. Any word may begin the others, such as ORDERS and TO.
_BEGINS = {
    "PREFERENCE": lambda word: preference_named(re.split("[=:]", word)[0]) is not None,
    "ACTION": lambda word: re.split("[^a-z]", word)[0] in ACTIONS,
    "BAN": lambda word: word in ("ban", "unban", "reset", "unblock", "stats"),
    "ADDRESS": lambda word: "@" in word,
    "SEATS": str.isdecimal,
    "N": lambda word: word.isdecimal() or word in ("none", "off"),
    "TURN": lambda word: word.lstrip("#").isdecimal(),
    "NEW": bool,
    "BOARD": bool,
}


def read_command(line: str, sender: Sender) -> Invocation:
    """The command on a line, with its login if it has one. Raises NotACommandError."""
    bare = parser.parse_without_login(line)
    words = parser.words_for_login(line)
    if words and words[0].lower() in (hashes := sender.known.password_hashes):
        # His userid alone says which of a family's accounts he means.
        named = parser.parse_without_login(line, has_userid=True)
        is_alone = len(words) == 1 or not hashes[words[0].lower()]
        return named if named and is_alone and _begins_well(named, words[1:]) else parser.parse(line)
    if bare is None or not _begins_well(bare, words):
        return parser.parse(line)
    try:
        signed = parser.parse(line)
    except NotACommandError:
        return bare
    return signed if _looks_like_login(words, "ORDERS" in bare.words, sender) else bare


def free_words(invocation: Invocation) -> list[str]:
    """The words of a command without a login that stand where one would, and could be anything."""
    command = parser.command_of(invocation)
    slots = [slot.name for slot in command.without_login.slots if slot.name not in _BEGINS]
    return " ".join(invocation.words.get(slot, "") for slot in slots).split()[:2]


def _begins_well(invocation: Invocation, words: list[str]) -> bool:
    slot = next((name for name in invocation.words if name not in ("USER", "BOARD")), "")
    return not words or _BEGINS.get(slot, bool)(words[0].lower())


def _looks_like_login(words: list[str], are_orders: bool, sender: Sender) -> bool:
    """Whether two words are someone else's userid and password, or the sender's own with a slip in them."""
    own = sender.known.password_hashes
    first, second = (word.lower().strip(",") for word in words[:2])
    with sender.reading() as context:
        account = members.find(context, first)
        is_name = [
            bool(re.search("^[-–—]|@", word)) or members.is_taken(context, word) for word in (first, second)
        ]
    if not own:
        return not all(is_name)
    if account and account.password_hash:
        return are_orders or not is_name[1]
    if not is_name[0] and (second in own or get_close_matches(first[:30], own, cutoff=0.8)):
        return True
    return not is_name[1] and ODD_WORD_IN_LINE.fullmatch(words[1]) is not None and not is_name[0]
