"""Checks one mail's passwords. Hashing is slow on purpose, so this happens before the mail's transaction."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from msgspec.structs import replace

from pbmserv.club.accounts import members, passwords
from pbmserv.club.accounts.passwords import PasswordCheck, spellings
from pbmserv.commands.call import BOARD_WORD
from pbmserv.commands.parser import BLANK, command_of, has_login, lacks_login, usage
from pbmserv.commands.prepared import Invocation, PreparedCommand
from pbmserv.engine.notation.table_talk import NEW_PASSWORD
from pbmserv.games import MAIN_GAME
from pbmserv.inbox.finding import FoundCommands
from pbmserv.inbox.logins import free_words
from pbmserv.inbox.sender import Sender
from pbmserv.inbox.suspects import may_hold_password, suspects, unread_origins
from pbmserv.prose.lines import BodyLine, typed

_MOST_SUSPECTS = 50
_MOST_SUSPECTS_HASHED = 6
# One for each command of a `multiple`, and a few to spare.
_MOST_HASHES = 22
_TOO_MANY = f"One mail can have {_MOST_HASHES} passwords tried or set. Send this command in another."
_NOT_TRIED = "An earlier line had a wrong password for this userid, so this was not tried."


@dataclass(frozen=True)
class CheckedMail:
    """What was found in a mail, with its passwords known. They may still stand anywhere in it."""

    found: FoundCommands
    commands: Sequence[PreparedCommand] = ()
    # Empty where nothing will read it.
    body: Sequence[BodyLine] = ()
    passwords: Collection[str] = ()
    # Those beside which a password may stand, and the game whose orders are no passwords.
    userids: Collection[str] = ()
    game: str = MAIN_GAME
    map: str | None = None
    new_password: PasswordCheck | None = None


def check_passwords(found: FoundCommands, sender: Sender) -> CheckedMail:
    checker = _Checker(sender)
    if not found.commands:
        return _check_answer(found, sender, checker)
    commands = [
        PreparedCommand(error=each) if isinstance(each, str) else checker.check(each)
        for each in found.commands
    ]
    first = commands[0].invocation
    map_key = None if found.is_multiple else _map_named_in(first, sender)
    is_talk = isinstance(found.commands[0], str) and bool(found.body or found.subject)
    if found.is_multiple or not (is_talk or (first and _reads_body(first, commands[0].check))):
        return CheckedMail(found, commands, passwords=checker.passwords, map=map_key)
    checker.look_in([BodyLine(found.subject), *found.body])
    userids = checker.userids or sender.known.password_hashes
    return CheckedMail(
        found,
        commands,
        found.body,
        checker.passwords,
        userids,
        first.game.name if first else MAIN_GAME,
        map_key,
    )


def _map_named_in(invocation: Invocation | None, sender: Sender) -> str | None:
    """The map on which a command gives orders, whose names are no passwords."""
    if invocation is None or invocation.verb != "move":
        return None
    number = BOARD_WORD.fullmatch(invocation.words["BOARD"])
    return sender.map_of_board(invocation.game.name, int(number[1])) if number else None


def _check_answer(found: FoundCommands, sender: Sender, checker: "_Checker") -> CheckedMail:
    if not may_hold_password(found.body):
        return CheckedMail(found, body=found.body)
    known = sender.known
    if known.purpose == "reset":
        told = next(filter(None, map(NEW_PASSWORD.match, typed(found.body))), None)
        return CheckedMail(found, new_password=passwords.choose(told[1].strip()) if told else None)
    checker.look_in(found.body)
    return CheckedMail(found, (), found.body, checker.passwords, known.password_hashes, known.game, known.map)


def _reads_body(invocation: Invocation, check: PasswordCheck) -> bool:
    """Whether to keep the body. A command bound to fail keeps none, as its password may be anywhere in it."""
    return command_of(invocation).reads_body and (bool(check.matched_hash) or not has_login(invocation))


class _Checker:
    """Checks a mail's commands in turn, so that one may use the password that an earlier one chose."""

    def __init__(self, sender: Sender) -> None:
        self._sender = sender
        # By userid and password: the hashes that matched, and those that this mail's commands would set.
        self._matched: dict[tuple[str, str], str] = {}
        self._chosen: dict[tuple[str, str], str] = {}
        self._wrong: set[str] = set()
        self._hashes_left, self._suspects_left = _MOST_HASHES, _MOST_SUSPECTS_HASHED
        self.passwords: set[str] = set()

    @property
    def userids(self) -> set[str]:
        """The userids whose password was right."""
        return {name for name, _ in self._matched}

    def check(self, invocation: Invocation) -> PreparedCommand:
        """Check or hash a command's passwords, and return it with their slots blanked."""
        command, words, check = command_of(invocation), invocation.words, PasswordCheck()
        name = words.get("USER", "").lower()
        if command.password in words:
            check = self._check(name, words[command.password])
            if not check.matched_hash:
                return PreparedCommand(self._without_details(invocation), check)
        if command.new_password in words:
            check = self._choose(name, words[command.new_password], check.matched_hash)
        secrets = command.secret_slots & words.keys()
        self.passwords.update(each for slot in secrets for each in spellings(words[slot]))
        invocation = replace(invocation, words=words | dict.fromkeys(secrets, BLANK))
        if self._has_stray_password(invocation) and not secrets:
            fault = "has your password out of place" if command.password else "takes no password"
            right = usage(command, invocation.head[0])
            return PreparedCommand(error=f'That command {fault}, so it was not run. Write "{right}".')
        return PreparedCommand(invocation, check)

    def look_in(self, body: Sequence[BodyLine]) -> None:
        unread = unread_origins(body)
        lines = [line.text for line in body if line.origin not in unread]
        self._look_for_strays(suspects(lines, self._sender.known.password_hashes))

    def _has_stray_password(self, invocation: Invocation) -> bool:
        if not invocation.words.keys() - {"BOARD"}:
            return False
        words = list(self._suspects_in(invocation))
        self._look_for_strays(words)
        return not self.passwords.isdisjoint(words)

    def _suspects_in(self, invocation: Invocation) -> Iterator[str]:
        """The words that may be a stray password. Where a command takes none, any userid may be one."""
        if lacks_login(invocation):
            yield from free_words(invocation)
        elif not command_of(invocation).secret_slots:
            names = " ".join(invocation.words.get(slot, "") for slot in ("USER", "PLAYER"))
            yield from (word for word in names.replace(",", " ").split() if word[0].isalnum())
        beside_userid = suspects([" ".join(invocation.words.values())], self._sender.known.password_hashes)
        yield from (word for word in beside_userid if word != BLANK)

    def _look_for_strays(self, candidates: Iterable[str]) -> None:
        """Learns which of these words are the sender's password, typed where none belongs."""
        hashes = self._sender.known.password_hashes
        unmatched = [stored for name, stored in hashes.items() if stored and name not in self.userids]
        first = islice(candidates, _MOST_SUSPECTS if unmatched else 0)
        words = [word for word in dict.fromkeys(first) if word]
        if not words:
            return
        with self._sender.reading() as context:
            words = [word for word in words if not members.is_taken(context, word)]
        # Plain words last: they are the least likely.
        pairs = [(word, stored) for word in sorted(words, key=str.isalpha) for stored in unmatched]
        tries = ((each, stored) for word, stored in pairs for each in spellings(word))
        for word, stored in islice(tries, self._suspects_left):
            self._suspects_left -= 1
            if passwords.matches(stored, word):
                self.passwords.update(spellings(word))

    def _choose(self, name: str, password: str, matched_hash: str) -> PasswordCheck:
        if self._hashes_left <= 0:
            return PasswordCheck(matched_hash, objection=_TOO_MANY)
        self._hashes_left -= 1
        check = passwords.choose(password, matched_hash)
        self._chosen[name, spellings(password)[0]] = check.new_hash
        return check

    def _matches(self, stored: str, password: str) -> bool:
        self._hashes_left -= 1
        return passwords.matches(stored, password)

    def _check(self, name: str, password: str) -> PasswordCheck:
        key = name, spellings(password)[0]
        if known := self._chosen.get(key) or self._matched.get(key):
            return PasswordCheck(known)
        if name in self._wrong:
            return PasswordCheck(objection=_NOT_TRIED)
        with self._sender.reading() as context:
            account = members.find(context, name)
            if account is None:
                return PasswordCheck()
            sender, stored = self._sender, account.password_hash
            guesser = passwords.Guesser(sender.address, sender.vouched, sender.token)
            objection = passwords.objection_to_checking(context, account, guesser)
        if self._hashes_left <= 0:
            return PasswordCheck(objection=_TOO_MANY)
        if not objection and any(self._matches(stored, each) for each in spellings(password)):
            self._matched[key] = stored
            return PasswordCheck(stored)
        self._wrong.add(name)
        return PasswordCheck(objection=objection)

    def _without_details(self, invocation: Invocation) -> Invocation:
        """Blank a command that failed to sign in, since the password may be any word but a real userid."""
        words = dict.fromkeys(invocation.words, BLANK)
        if "BOARD" in words:
            words["BOARD"] = "0"
        if invocation.words["USER"].lower() in self._wrong:
            words["USER"] = invocation.words["USER"]
        return replace(invocation, words=words)
