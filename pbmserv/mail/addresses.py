"""Reads mail addresses as people type them and as headers carry them, and spells them for sending."""

import re
import unicodedata
from email.utils import quote, unquote
from functools import lru_cache

from pbmserv.mail.text import clean_text, one_line
from pbmserv.settings import ascii_domain

_MAX_ADDRESS = 254
_MAX_LOCAL_PART = 64
_MAX_TYPED = 1000
# Dots may stand anywhere but first, since Japanese carriers gave out such addresses.
_LOCAL_PART = re.compile(r"[a-z0-9#$&*+=?^_`{}~][a-z0-9!#$%&'*+/=?^_`{|}~.-]*")
_LABEL = re.compile(r"(?!-)[a-z0-9-]{1,63}(?<!-)")
_IN_ANGLES = re.compile(r"<([^<>]*)>")
_LINK_TWIN = re.compile(r"[<\[(] ?mailto:[^<>\[\]()]*[>\])]")
_GMAIL_DOMAINS = ("gmail.com", "googlemail.com")
_COMMENT_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|\\.|[^"()\\]+|.')
_HARMLESS_QUOTED = re.compile(r'"([\w.+@-]*)"')
_QUOTED_DOMAIN = re.compile(r'(@[\w.-]++)"\Z')
_LOCAL_SPECIALS = re.compile(r'[ "(),:;<>@\[\\\]]|=\?')
_NOT_IN_DOMAIN = re.compile(r"[^\w.:\[\]-]")


def read_address(text: str) -> str | None:
    """The one address that a person typed: bare, lower-case, and with an ASCII domain. Or None."""
    if len(text) > _MAX_TYPED:
        return None
    text = clean_text(text).strip().lower()
    if "\n" in text:
        return None
    # Outlook writes a link as its text and then its target. The text is what the person typed.
    if "@" in (shown := _LINK_TWIN.sub("", text)):
        text = shown
    if bracketed := _IN_ANGLES.findall(text):
        if len(bracketed) > 1:
            return None
        text = bracketed[0]
    text = text.lstrip(" \"'“‘([").rstrip(" \"'”’)].,;")
    if text.startswith("mailto:"):
        text = text.removeprefix("mailto:").partition("?")[0]
    return _checked(text)


def addresses_in(header: str) -> list[str]:
    """The usable addresses of a header such as To. A display name is never taken for one.

    `email.utils.getaddresses` may do just that, and its answers differ between releases of Python.
    """
    plain = without_comments(header) if "(" in header or '"' in header else header
    if plain is None:
        candidates = _IN_ANGLES.findall(header)[-1:]
    else:
        candidates = [_address_of(mailbox) for mailbox in plain.replace(";", ",").split(",")]
    # Outlook puts single quotes round an address.
    return [address for text in candidates if (address := _checked(text.strip(" '").lower()))]


def canonical_mailbox(address: str) -> tuple[str, list[str]]:
    """The mailbox that an address delivers to, spelt one way, and the address's +tags."""
    local, _, domain = address.lower().rpartition("@")
    name, *tags = local.split("+")
    if domain in _GMAIL_DOMAINS:
        name, domain = name.replace(".", ""), _GMAIL_DOMAINS[0]
    return f"{name}@{domain}", [tag for tag in tags if tag]


def wire_address(address: str) -> str:
    """One address, safe in a header or an SMTP command, with its domain in ASCII."""
    local, at, domain = one_line(address).rpartition("@")
    if _LOCAL_SPECIALS.search(local):
        # Some readers decode `=?` even in an address, unless it is escaped.
        local = '"{}"'.format(quote(unquote(local) if local.startswith('"') else local).replace("=?", "=\\?"))
    return local + at + _NOT_IN_DOMAIN.sub("", ascii_domain(domain))


def without_comments(value: str) -> str | None:
    """The value with nothing left that a comment or a quoted string could smuggle in; None if unbalanced."""
    kept = []
    depth = 0
    for found in _COMMENT_TOKEN.finditer(value):
        token = found[0]
        if token == '"' or (token == ")" and not depth):
            return None
        if token in "()":
            depth += 1 if token == "(" else -1
            kept.append(" ")
        elif depth:
            continue
        elif token[0] in '"\\':
            kept.append(_defused(token))
        else:
            kept.append(token)
    return None if depth else "".join(kept)


def _defused(quoted: str) -> str:
    """A quoted word as it is. Of anything else, only the domain of an address is kept."""
    if harmless := _HARMLESS_QUOTED.fullmatch(quoted):
        return harmless[1]
    domain = _QUOTED_DOMAIN.search(quoted)
    return '""' + (domain[1] if domain else "")


def _address_of(mailbox: str) -> str:
    bracketed: list[str] = _IN_ANGLES.findall(mailbox)
    words = (bracketed[-1] if bracketed else mailbox).rpartition(":")[2].split()
    return next((word for word in reversed(words) if "@" in word), "")


# A mail names each of its few addresses several times.
@lru_cache(8)
def _checked(text: str) -> str | None:
    local, _, domain = text.rpartition("@")
    # "=?" would be decoded as an encoded word when the address is put in a header.
    if len(text) > _MAX_ADDRESS or "=?" in local or not _is_local_part(local):
        return None
    labels = ascii_domain(domain).removesuffix(".").split(".")
    if not all(map(_LABEL.fullmatch, labels)):
        return None
    address = f"{local}@{'.'.join(labels)}"
    return address if len(address.encode()) <= _MAX_ADDRESS else None


def _is_local_part(local: str) -> bool:
    """By RFC 6531 it may have the letters and digits of any script. Their marks, like dots, never lead."""
    stand_ins = {"L": "a", "N": "a", "M": "."}
    shape = (char if char.isascii() else stand_ins.get(unicodedata.category(char)[0], " ") for char in local)
    is_fit = _LOCAL_PART.fullmatch(local if local.isascii() else "".join(shape))
    return bool(is_fit) and len(local.encode()) <= _MAX_LOCAL_PART
