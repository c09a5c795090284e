"""Reads the settings from `pbmserv.toml` in the home and from `PBMSERV_` variables, which win."""

import os
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec

from pbmserv.charsets import decode
from pbmserv.errors import PbmservError
from pbmserv.settings import Settings
from pbmserv.settings.providers import GMAIL, bounces_tags, provider_of
from pbmserv.settings.values import KEYS, SECTIONS, BadValueError, read_value

FILE_NAME = "pbmserv.toml"
_PREFIX = "PBMSERV_"
# Their values are never shown.
_SECRETS = ("password", "oauth_client_secret", "oauth_refresh_token", "database", "oauth_token_url")
# A key of an account, then the keys of which it needs at least one.
_NEEDS = (
    *((name, "host") for name in ("user", "port")),
    ("password", "user"),
    *(("oauth_refresh_token", name) for name in ("user", "oauth_client_id", "oauth_token_url")),
    *(
        (name, "oauth_refresh_token")
        for name in ("oauth_client_id", "oauth_client_secret", "oauth_token_url")
    ),
    ("user", "password", "oauth_refresh_token"),
)

# By dotted key: the value as it was written, and the file or variable that holds it.
_Given = dict[str, tuple[object, str]]


def load_settings(home: Path, environ: Mapping[str, str] = os.environ) -> Settings:
    given = _from_file(home / FILE_NAME) | _from_variables(environ)
    sections: dict[str, dict[str, Any]] = defaultdict(dict)
    for key, (written, source) in given.items():
        section, _, name = key.rpartition(".")
        if (value := _read(key, written, source)) is not None:
            sections[section][name] = value
    for section in ("imap", "relay"):
        account = sections[section]
        # An empty host variable turns off the file's whole account for one run.
        if environ.get(variable_of(f"{section}.host")) == "":
            account.clear()
        if "ca_file" in account:
            account["ca_file"] = str(home / os.path.expanduser(account["ca_file"]))  # noqa: PTH111
        _apply_provider(section, sections)
        _refuse_half_account(section, account, given)
    if bounces_tags(sections[""].get("address", "")):
        sections["mail"].setdefault("plus_addressing", False)
    return msgspec.convert(sections.pop("", {}) | sections, Settings)


def variable_of(key: str) -> str:
    return _PREFIX + key.upper().replace(".", "__")


def _read(key: str, written: object, source: str) -> object:
    try:
        return read_value(key, written)
    except BadValueError as wanted:
        # A URL or a table may have a password inside.
        hidden = key.endswith(_SECRETS) or not isinstance(written, str | int) or "@" in str(written)
        found = "" if hidden else f", not {str(written)[:80]!r}"
        raise PbmservError(f"{source}: {key} must be {wanted}{found}") from None


def _from_file(path: Path) -> _Given:
    try:
        text, is_guess = decode(path.read_bytes())
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise PbmservError(f"cannot read {path}: {error.strerror}; check its owner and permissions") from None
    # A guessed character could change a password, so it is marked for `read_value` to refuse.
    text = re.sub("\r\n?", "\n", re.sub("[^\0-\x7f]", "\ufffd", text) if is_guess else text)
    try:
        table = tomllib.loads(text, parse_float=str)
    except tomllib.TOMLDecodeError as error:
        raise PbmservError(_explain_syntax(path, text, str(error))) from None
    given: _Given = {}
    for written, value in _flattened(table):
        key = written.lower().replace("-", "_")
        if key in SECTIONS:
            raise PbmservError(f"{path}: {key} is a section: write [{key}] on a line, and its keys below it")
        if key not in KEYS:
            raise PbmservError(f"{path}: {written!r} is not a setting: {_suggest_key(key)}")
        if key in given:
            raise PbmservError(f"{path}: {key} is set twice: remove one")
        if type(value) is int and KEYS[key] is str and not re.search(rf"=[ \t]*{value}\b", text):
            # TOML has turned 0x1f or 1_000 into other digits.
            raise PbmservError(f"{path}: {key} must be text in quotes")
        given[key] = value, str(path)
    return given


def _explain_syntax(path: Path, text: str, message: str) -> str:
    """Says what is wrong in words of our own, since the parser's can quote a part of a password."""
    line = re.search(r"at line (\d+)", message)
    place = f"{path}, line {line[1]}" if line else f"{path}, last line"
    if "\0" in text:
        return f"{path} is not plain text: save it as UTF-8"
    if message.startswith(("Cannot overwrite", "Cannot declare", "Cannot redefine", "Duplicate")):
        return f"{place}: this key or section is set twice: remove one"
    if line and "\xa0" in text.split("\n")[int(line[1]) - 1]:
        return f"{place}: it has a no-break space, as text copied from a web page can: type it afresh"
    if "Unescaped" in message or "hex value" in message:
        return f"{place}: a backslash in double quotes is an escape: put the value in 'single quotes'"
    return f'{place}: not valid TOML: write [section] or key = "value", with text in straight quotes'


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for name, value in table.items():
        if isinstance(value, dict) and prefix + name not in KEYS and (value or name.lower() in SECTIONS):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _from_variables(environ: Mapping[str, str]) -> _Given:
    keys = {variable_of(key): key for key in KEYS}
    for name in sorted(environ.keys() - {*keys, "PBMSERV_HOME"}):
        if name.startswith(_PREFIX):
            nearest = _nearest(name.removeprefix(_PREFIX).lower().replace("__", "."), "home")
            mend = f"did you mean {variable_of(nearest)}?" if nearest else "unset it"
            raise PbmservError(f"the variable {name} is not a setting: {mend}")
    return {key: (environ[name], name) for name, key in keys.items() if name in environ}


def _suggest_key(key: str) -> str:
    name = key.rpartition(".")[2]
    if name in KEYS:
        return f"move {name} above the first [section]"
    if "." in key and ("tls" in name or "ssl" in name):
        key, name = key.replace(name, "security"), "security"
    in_sections = " or ".join(each for each in KEYS if each.endswith(f".{key}"))
    nearest = in_sections or _nearest(f"relay.{name}" if key.startswith("smtp.") else key, *SECTIONS)
    return f"did you mean {nearest}?" if nearest else "remove it"


def _nearest(word: str, *besides_keys: str) -> str | None:
    from difflib import get_close_matches

    return next(iter(get_close_matches(word, [*KEYS, *besides_keys], n=1)), None)


def _apply_provider(section: str, sections: dict[str, dict[str, Any]]) -> None:
    """Fills in what the provider of an account's host publishes."""
    account = sections[section]
    if not (provider := provider_of(account.get("host", ""))):
        return
    if "oauth_refresh_token" in account:
        account.setdefault("oauth_token_url", provider.token_url)
    if section == "imap":
        sections["mail"].setdefault("authserv_id", provider.authserv_id)
    else:
        account.setdefault("per_minute", provider.per_minute)
        account.setdefault("per_day", provider.per_day)
    # Google shows an app password in groups, and a copy of it may hold no-break spaces.
    letters = "".join(account.get("password", "").split())
    if provider is GMAIL and re.fullmatch("[a-z]{16}", letters):
        account["password"] = letters


def _refuse_half_account(section: str, account: Mapping[str, object], given: _Given) -> None:
    for name, *needed in (*_NEEDS, ("host", "user")) if section == "imap" else _NEEDS:
        key = f"{section}.{name}"
        if name in account and key in given and account.keys().isdisjoint(needed):
            missing = " or ".join(f"{section}.{each}" for each in needed)
            raise PbmservError(f"{given[key][1]}: {key} is set without {missing}: add that, or remove {key}")
