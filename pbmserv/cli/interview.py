"""The questions of `init`. A flag answers a question; otherwise the terminal or a pipe does."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from getpass import getpass
from typing import TypeVar

from pbmserv.errors import PbmservError
from pbmserv.settings.loading import variable_of
from pbmserv.settings.providers import GMAIL, MICROSOFT, bounces_tags
from pbmserv.settings.values import BadValueError, read_value

T = TypeVar("T")
# By dotted key. An empty value is a secret that is left to its variable.
Values = dict[str, object]

_MICROSOFT_DOMAINS = ("outlook", "hotmail", "live", "msn")
# A free account's quota is not published, and this is what its users find.
_PERSONAL_MICROSOFT_A_DAY = 300
_MICROSOFT_SCOPE = (
    "https://outlook.office.com/IMAP.AccessAsUser.All https://outlook.office.com/SMTP.Send offline_access"
)
_NO_APPLICATION = (
    "Microsoft needs an OAuth application, which a personal account cannot register by itself.\n"
    'See "OAuth 2" in docs/deploying.md, or use a mailbox at another provider.'
)


def interview(flags: Namespace) -> Values:
    address = _ask("The address that players write to", partial(_text, "address"), flags.address)
    domain = address.rpartition("@")[2]
    likely = _likely_provider(domain)
    provider = _ask("Its provider (gmail, microsoft, other)", _provider, _implied(flags, likely), likely)
    imap_host, relay_host = _hosts_of(provider, likely)
    imap = _ask(
        "Its IMAP server (HOST, HOST:PORT or none)", _mailbox, flags.imap or imap_host, f"imap.{domain}"
    )
    relay = _ask("Its SMTP server (HOST or HOST:PORT)", _server, flags.relay or relay_host, f"smtp.{domain}")
    if provider == likely == "microsoft":
        relay["per_day"] = _PERSONAL_MICROSOFT_A_DAY
        print(_NO_APPLICATION)
    user = flags.user or (address if flags.address or provider != "other" else None)
    login: Values = {"user": _ask("The login name", partial(_text, "imap.user"), user, address)}
    if provider == "microsoft" or flags.oauth_client_id:
        login |= _oauth(flags, provider)
    else:
        login |= _secret(flags, "password", "Its app password" if provider == "gmail" else "Its password")
    return (
        {"address": address}
        | {f"imap.{name}": value for name, value in (imap | login).items() if imap}
        | {f"relay.{name}": value for name, value in (relay | login).items()}
        | ({"mail.plus_addressing": False} if flags.no_plus_addressing or bounces_tags(address) else {})
    )


def _likely_provider(domain: str) -> str:
    name = domain.partition(".")[0]
    if name in ("gmail", "googlemail"):
        return "gmail"
    return "microsoft" if name in _MICROSOFT_DOMAINS else "other"


def _implied(flags: Namespace, likely: str) -> str | None:
    if flags.provider or flags.imap or flags.relay:
        return str(flags.provider or "other")
    return likely if flags.address and likely != "other" else None


def _hosts_of(provider: str, likely: str) -> tuple[str | None, str | None]:
    if provider == "gmail":
        return GMAIL.imap_hosts[0], GMAIL.relay_hosts[0]
    if provider == "microsoft":
        # An address at one of Microsoft's own domains is a personal one, and has another relay.
        return MICROSOFT.imap_hosts[0], MICROSOFT.relay_hosts[1 if likely == "microsoft" else 0]
    return None, None


def _oauth(flags: Namespace, provider: str) -> Values:
    if provider == "other":
        raise PbmservError("init knows the OAuth of gmail and microsoft only; write other keys in the file")
    read = partial(_text, "imap.oauth_client_id")
    values: Values = {"oauth_client_id": _ask("The OAuth client id", read, flags.oauth_client_id)}
    if provider == "microsoft":
        values["oauth_scope"] = _MICROSOFT_SCOPE
    else:
        values |= _secret(flags, "oauth_client_secret", "The OAuth client secret")
    return values | _secret(flags, "oauth_refresh_token", "The OAuth refresh token")


def _secret(flags: Namespace, name: str, question: str) -> Values:
    """Asks for a secret. No flag gives one, since other users of the machine could see it."""
    key = f"imap.{name}"
    if flags.no_secret or os.environ.get(variable_of(key)):
        return {name: ""}
    question += " (or nothing, to keep it out of the file)"
    return {name: _ask(question, lambda text: read_value(key, text) or "", hidden=True)}


def _ask(
    question: str, read: Callable[[str], T], given: str | None = None, usual: str = "", hidden: bool = False
) -> T:
    """Gets one answer. Only a person is asked again: a pipe's next line is for the next question."""
    while True:
        try:
            return read(given or _typed(question, usual, hidden) or usual)
        except BadValueError as wanted:
            problem = f"{_name_of(question)} must be {wanted}"
            if given or not sys.stdin.isatty():
                raise PbmservError(f"{problem}; nothing was written") from None
            print(problem)


def _typed(question: str, usual: str, hidden: bool) -> str:
    prompt = f"{question} [{usual}]: " if usual else f"{question}: "
    try:
        if sys.stdin.isatty():
            return getpass(prompt) if hidden else input(prompt).strip()
        print(prompt)
        # A script's locale is often plain ASCII, whatever it pipes in.
        if not (raw := sys.stdin.buffer.readline()):
            raise EOFError
        line = raw.decode("utf-8-sig").rstrip("\r\n")
        return line if hidden else line.strip()
    except UnicodeError:
        raise BadValueError("written in UTF-8") from None
    except EOFError:
        raise PbmservError(
            f"the input ended before {_name_of(question)}, so nothing was written; answer every question, "
            "or see `pbmserv init --help` for flags"
        ) from None


def _name_of(question: str) -> str:
    return question[0].lower() + question[1:].partition(" (")[0]


def _text(key: str, text: str) -> str:
    if value := read_value(key, text):
        return str(value)
    raise BadValueError("given")


def _provider(text: str) -> str:
    word = text.lower()
    if word in ("gmail", "microsoft", "other"):
        return word
    raise BadValueError("gmail, microsoft or other")


def _mailbox(text: str) -> Values:
    return {} if text.strip().lower() in ("none", "no", "off") else _server(text)


def _server(text: str) -> Values:
    host, colon, port = text.rpartition(":")
    if not colon or (":" in host and not host.endswith("]")):
        return {"host": _text("imap.host", text)}
    try:
        return {"host": _text("imap.host", host), "port": read_value("imap.port", port or "0")}
    except BadValueError:
        raise BadValueError("written like mail.example.org or mail.example.org:993") from None
