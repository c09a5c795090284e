"""Takes passwords and tokens out of text that may be echoed, relayed or stored."""

import re
from collections.abc import Collection

from msgspec.structs import replace

from pbmserv.club.tokens import TOKEN_PATTERN
from pbmserv.commands.parser import BLANK, heads_with_password
from pbmserv.commands.prepared import PreparedCommand, PreparedMail
from pbmserv.engine.notation.deferring import orders_in
from pbmserv.engine.notation.table_talk import is_talk
from pbmserv.games import GAMES, game_on
from pbmserv.inbox.authentication import CheckedMail
from pbmserv.inbox.suspects import ODD_WORD_IN_LINE, PASSWORD_VERBS, any_of, unread_origins
from pbmserv.mail.incoming.incoming_mail import IncomingMail
from pbmserv.patterns import lazy_pattern
from pbmserv.prose.lines import BodyLine

# To blank every `the` would spoil a message, and give that password away besides.
_SHORTEST_PLAIN_PASSWORD_BLANKED = 5
_WORDS_OF_TABLE_TALK = frozenset(
    {"secret", "attack", "peace", "truce", "alliance", "friend", "hello", "world", "armies", "player"}
)
# `add`, `set` and `message` also begin ordinary sentences, so they count only before a userid.
_UNMISTAKABLE = any_of(
    {" ".join(head) for head in heads_with_password() if len(head) > 1} | {"signup", "signoff"}
)
_BOARD = r"(?:board ++)?#?[0-9]\S*+ ++"
_QUOTE_MARKS_AND_LABELS = r"(?:[>|\s\"“]|\w++:|\[[^\]]{0,80}\])*+"
# Each keeps a line up to the end of its first group.
_CUTS = (
    re.compile(rf"^{_QUOTE_MARKS_AND_LABELS}({_UNMISTAKABLE}) ++\S++ ++\S", re.IGNORECASE),
    re.compile(rf"\b({_UNMISTAKABLE}) ++{_BOARD}\S++ ++\S", re.IGNORECASE),
    re.compile(rf"^{_QUOTE_MARKS_AND_LABELS}((?:new )?password) ++\S++\s*+$", re.IGNORECASE),
)
_UNSUBSCRIBE = lazy_pattern(
    rf"(?:re: )?unsubscribe(?:(?: |%20|\+){TOKEN_PATTERN.pattern})?\W*", re.IGNORECASE
)
_REPLY_PREFIX = lazy_pattern(r"\s*(?:re|aw|sv|vs|antw|odp|res|rif|r) ?:", re.IGNORECASE)
_PASSWORD_TOLD = lazy_pattern(r"\b((?:password|passwd|pwd?)(?: is | ?[:=]) *+)\S++", re.IGNORECASE)


def without_tokens(text: str) -> str:
    """Blank every token, so that no answer, press or log can repeat one that someone has quoted."""
    return TOKEN_PATTERN.sub("...", text)


def is_unsubscribe_link(subject: str) -> bool:
    return _UNSUBSCRIBE.fullmatch(subject) is not None


def redact(mail: IncomingMail, checked: CheckedMail, bare: PreparedMail) -> PreparedMail:
    """Fill `bare` with the commands and the body of the mail, less every password."""
    commands = tuple(
        _without_passwords(command, checked.passwords, checked.map) for command in checked.commands
    )
    redactor = Redactor(checked.userids, checked.passwords, checked.game, checked.map)
    unread = unread_origins(checked.body)
    lines = tuple(redactor.line(line, line.origin in unread) for line in checked.body)
    return replace(
        bare,
        commands=commands,
        is_multiple=checked.found.is_multiple,
        lines_passed_over=checked.found.lines_passed_over,
        subject=redactor.line(BodyLine(checked.found.subject)).text,
        is_reply=bool(_REPLY_PREFIX.match(mail.subject)),
        lines=lines,
        unread_attachments=mail.unread_attachments,
        new_password=checked.new_password,
        unsubscribes=is_unsubscribe_link(mail.subject),
    )


def _without_passwords(
    command: PreparedCommand, passwords: Collection[str], map_key: str | None
) -> PreparedCommand:
    if (invocation := command.invocation) is None:
        return command
    redactor = Redactor((), passwords, invocation.game.name, map_key)
    words = {
        slot: word if slot in ("USER", "BOARD") else redactor.words(word)
        for slot, word in invocation.words.items()
    }
    return replace(command, invocation=replace(invocation, words=words))


class Redactor:
    """Cuts short whatever is shaped like a command with a password, and blanks the known ones anywhere."""

    def __init__(
        self, userids: Collection[str], passwords: Collection[str], game: str, map_key: str | None = None
    ) -> None:
        self._game, self._map_key = game, map_key
        self._cuts = list(_CUTS)
        user = rf"(?i:{any_of(userids)})"
        self._cuts_in_quotes: list[re.Pattern[str]] = []
        self._after_userid: re.Pattern[str] | None = None
        if userids:
            verb = rf"(?i:{PASSWORD_VERBS}) ++"
            opening = rf"^{_QUOTE_MARKS_AND_LABELS}(?:(?i:{any_of(GAMES)}) ++)?"
            self._cuts += (
                re.compile(rf"{opening}({verb}{user}) ++\S"),
                re.compile(rf"\b({verb}{_BOARD}{user}) ++\S"),
                # `I will move mid to egy` is a sentence, though its writer be called mid.
                re.compile(rf"\b({verb}{user}) ++(?![^\W\d]++[,.:;!?]?(?!\S)|[0-9]{{1,3}}(?!\S)|[-=]*+>)\S"),
            )
            self._cuts_in_quotes.append(re.compile(rf"\b({verb}{user}) ++\S"))
            self._after_userid = re.compile(rf"(?<!\w)({user}[,:]? ++)(?![-=]*+>|[0-9]{{1,3}}(?!\S))\S++")
        if userids and passwords:
            self._cuts.append(re.compile(rf"(?<!\w)({user})[,:]? ++(?:{any_of(passwords)})(?!\w)"))
        self._passwords = frozenset(passwords)
        distinctive = [word for word in passwords if _is_distinctive(word)]
        self._known = re.compile(rf"(?<![\w@/-])(?:{any_of(distinctive)})(?![\w@/])") if distinctive else None

    def line(self, line: BodyLine, is_unread: bool = False) -> BodyLine:
        """Redact a line of the body. Nobody reads a quote or a signature, so more of those can be cut."""
        text = line.text
        for pattern in self._cuts if line.is_typed else [*self._cuts, *self._cuts_in_quotes]:
            if found := pattern.search(text):
                text = f"{text[: found.end(1)]} {BLANK}"
        if is_unread:
            # A receipt may name such a line, and no hash was spent on finding out what its words are.
            text = ODD_WORD_IN_LINE.sub(BLANK, text)
            text = self._after_userid.sub(rf"\1{BLANK}", text) if self._after_userid else text
        text = self._without_known(_PASSWORD_TOLD.sub(rf"\1{BLANK}", text))
        return BodyLine(self._unless_play(line.text, text), line.origin)

    def words(self, original: str) -> str:
        """Blank the known passwords in a part of a command, which is never cut short."""
        return self._unless_play(original, self._without_known(original))

    def _without_known(self, text: str) -> str:
        if text.strip() in self._passwords & _WORDS_OF_TABLE_TALK:
            return BLANK
        return self._known.sub(BLANK, text) if self._known else text

    def _unless_play(self, original: str, redacted: str) -> str:
        """The redacted text, unless the original is an order: a password or a userid may be `brazil`."""
        return original if redacted == original or self._is_play(original) else redacted

    def _is_play(self, line: str) -> bool:
        if line.strip().isalpha() and is_talk(line):
            return True
        script = game_on(self._game, self._map_key).notation.read(line, {})
        return 0 < len(orders_in(script)) == len(script.lines + script.unreadable) and not script.ignored


def _is_distinctive(password: str) -> bool:
    if password in _WORDS_OF_TABLE_TALK:
        return False
    is_plain = password.isalpha() or password.isdecimal()
    return len(password) >= _SHORTEST_PLAIN_PASSWORD_BLANKED or not is_plain
