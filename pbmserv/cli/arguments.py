"""Every command and flag."""

from argparse import SUPPRESS, Action, ArgumentParser, ArgumentTypeError, Namespace
from datetime import UTC, datetime
from pathlib import Path
from typing import NoReturn

from pbmserv.games import GAMES, MAIN_GAME


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"pbmserv: {message}; see `{self.prog} --help`\n")


class _ShowVersion(Action):
    """`--version`. argparse's own action would look the version up on every start."""

    def __call__(self, parser: ArgumentParser, namespace: Namespace, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"pbmserv {version('pbmserv')}")
        parser.exit()


def _moment(text: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text.strip().upper())
    except ValueError:
        raise ArgumentTypeError("write a time such as 2027-01-04T09:00:00Z") from None
    if not 1970 < moment.year < 9000:
        raise ArgumentTypeError("the year must be between 1971 and 8999")
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def _seconds(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) <= 3600):
        raise ArgumentTypeError("write a number of seconds, from 1 to 3600")
    return int(text)


def _seat(text: str) -> tuple[str, str]:
    name, _, user = (part.strip().lower() for part in text.partition("="))
    if not (name and user):
        raise ArgumentTypeError("write the seat's name in the record, then a userid here: ann=anna")
    return name, user


def _add_common(parser: ArgumentParser, default: object) -> None:
    home = "the server's folder (default: PBMSERV_HOME, or your data folder)"
    parser.add_argument("--home", type=Path, metavar="DIR", default=default, help=home)
    parser.add_argument("--now", type=_moment, metavar="ISO8601", default=default, help="set the clock")


def build_parser() -> ArgumentParser:
    parser = _Parser(prog="pbmserv", description="A play-by-email server for Risk.")
    _add_common(parser, None)
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help="print the version")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, does: str) -> ArgumentParser:
        sub = commands.add_parser(name, help=does, description=does)
        _add_common(sub, SUPPRESS)
        return sub

    _add_answers(command("init", "write the settings for a mail account, and print a cron line"))
    check = command("check", "try the database, the mailbox and the relay, sending nothing")
    trip = "also mail the server itself, and wait up to SECONDS (default %(const)s) for that to arrive"
    check.add_argument("--round-trip", metavar="SECONDS", type=_seconds, nargs="?", const=120, help=trip)
    serve = command("serve", "run the listeners, poller, deadline clock, sender and web page")
    serve.add_argument("--only-send", action="store_true", help=SUPPRESS)
    serve.epilog = "The settings listen.web, listen.smtp and listen.lmtp say where: HOST:PORT, or off."
    command("deliver", "take one mail on standard input, then send what is queued")
    command("poll", "read the IMAP mailbox once, then send what is queued")
    command("tick", "poll, run reminders and deadlines, and send what is queued")

    send = command("send", "hand the server a mail from the terminal, and print its answers")
    send.add_argument("--from", dest="sender", metavar="ADDRESS", required=True)
    send.add_argument("--reply", metavar="TEXT", help="answer the address's latest mail with TEXT")
    send.add_argument("subject", metavar="SUBJECT", nargs="?")
    send.add_argument("body", metavar="BODY", nargs="?", default="", help="`-` reads standard input")

    demo = command("demo", "let bots play a whole game by mail, in a scratch home")
    demo.add_argument("--game", choices=GAMES, default=MAIN_GAME)
    demo.add_argument("--players", type=int, choices=range(2, 7), default=3)
    demo.add_argument("--options", default="", help="the game's options, as in --options='-navies -regional'")

    parse = command("parse", "print the orders that are read from a text file or a mail")
    parse.add_argument("--mail", action="store_true", help="FILE is a raw mail")
    parse.add_argument("--game", choices=GAMES, default=MAIN_GAME)
    parse.add_argument("--map", metavar="NAME", type=str.lower, help="a map that ships, or one of the club's")
    parse.add_argument("--turn", type=int, metavar="N", help="the open turn, for headings such as `Turn 3:`")
    parse.add_argument("file", metavar="FILE", type=Path, help="`-` reads standard input")

    adjudicate = command("adjudicate", "resolve JSON positions, one a line")
    adjudicate.add_argument("file", metavar="FILE", type=Path, nargs="?")

    export = command("export", "print a board's whole record as JSON, secrets included")
    export.add_argument("board", metavar="BOARD", type=int)
    verify = command("verify", "replay a record, and fail if anything differs")
    verify.add_argument("file", metavar="FILE", type=Path)

    take = command("import", "check a record, and add it as a new board")
    take.add_argument("file", metavar="FILE", type=Path)
    seat = "give the record's seat NAME to the local player USER; once for each seat"
    take.add_argument("--seat", metavar="NAME=USER", type=_seat, action="append", default=[], help=seat)
    take.add_argument("--master", metavar="USER", help="make a local player the board's master")

    backup = command("backup", "save the whole club in one file, while it runs")
    backup.add_argument("file", metavar="FILE", type=Path)
    restore = command("restore", "replace the club with a backup, keeping what was there")
    restore.add_argument("file", metavar="FILE", type=Path)
    announce = "give each running board the time since the backup, and send its players a fresh report"
    restore.add_argument("--announce", action="store_true", help=announce)

    queue = command("queue", "list held and undelivered mail, or retry or drop it")
    queue.add_argument("action", choices=("list", "retry", "drop"), nargs="?", default="list")
    queue.add_argument("mails", metavar="N", nargs="*", help="as listed, such as 3 or out-17; or `all`")

    _add_map_actions(command("map", "check a player's map, or add, list and remove the club's"))

    admin = command("admin", "make a player a site admin, or no longer one")
    admin.add_argument("action", choices=("add", "remove"))
    admin.add_argument("user", metavar="USER")
    return parser


def _add_map_actions(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)

    def action(name: str, does: str) -> ArgumentParser:
        sub = actions.add_parser(name, help=does, description=does)
        _add_common(sub, SUPPRESS)
        return sub

    file = "a Domination or Conquest .map, a .toml, or a zip of one"
    check = action("check", "say what a map holds, and what is wrong with it")
    check.add_argument("--json", action="store_true", help="print it as JSON")
    check.add_argument("file", metavar="FILE", type=Path, help=file)
    add = action("add", "store a map, with the picture and the cards that lie beside it")
    add.add_argument("file", metavar="FILE", type=Path, help=file)
    add.add_argument("--name", help="what -map=NAME calls it (default: from the file's name)")
    action("list", "list the maps that a new board may choose")
    action("remove", "take a map off that list; boards that are played on it keep it").add_argument(
        "name", metavar="NAME"
    )


def _add_answers(init: ArgumentParser) -> None:
    init.add_argument("--address", help="the address that players write to")
    init.add_argument("--provider", type=str.lower, choices=("gmail", "microsoft", "other"))
    init.add_argument("--imap", metavar="HOST[:PORT]", help="another provider's IMAP server")
    init.add_argument("--relay", metavar="HOST[:PORT]", help="another provider's SMTP server")
    init.add_argument("--user", help="the login name, if it is not the address")
    init.add_argument("--oauth-client-id", metavar="ID", help="log in by OAuth 2, as Microsoft requires")
    untagged = "for a provider that bounces mail to name+tag@domain"
    init.add_argument("--no-plus-addressing", action="store_true", help=untagged)
    init.add_argument("--no-secret", action="store_true", help="leave the password or token to variables")
    init.add_argument("--force", action="store_true", help="replace the settings, keeping a copy of the old")
