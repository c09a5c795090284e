"""`init`: asks for the mail account, writes the settings, and prints the cron line."""

import json
import shlex
from argparse import Namespace

from pbmserv.cli.home import home_of, program
from pbmserv.cli.interview import Values, interview
from pbmserv.durable import write_durably
from pbmserv.errors import PbmservError
from pbmserv.settings.loading import FILE_NAME, variable_of
from pbmserv.store.backup import unused_name


def init(arguments: Namespace) -> int:
    home = home_of(arguments)
    file, draft = home / FILE_NAME, home / f"{FILE_NAME}.new"
    if file.exists() and not arguments.force:
        raise PbmservError(f"{file} exists; edit it, or give --force to start afresh and keep a copy")
    home.mkdir(parents=True, exist_ok=True)
    values = interview(arguments)
    if file.exists():
        kept = unused_name(home / f"old-{FILE_NAME}")
        write_durably(kept, file.read_bytes(), draft)
        print(f"The earlier settings are kept in {kept}.")
    write_durably(file, _as_toml(values).encode(), draft)
    print(f"Wrote {file}.")
    if variables := [variable_of(key) for key, value in values.items() if value == ""]:
        print(f"Cron, and every command, will need these variables: {', '.join(variables)}")
    print(_about_tags(values))
    if "imap.host" not in values:
        print(
            "With no mailbox, your mail server must hand mail to `serve` or `deliver`: see docs/deploying.md."
        )
    command = shlex.join([*program(), "--home", str(home)])
    print(f"\nTry it, by mailing the server itself:\n\n    {command} check --round-trip\n")
    print("Then add this line with `crontab -e`:\n")
    # To cron, a bare % ends the command.
    print(f"* * * * * {command} tick".replace("%", r"\%"))
    return 0


def _about_tags(values: Values) -> str:
    if "mail.plus_addressing" in values:
        return "Plus addressing is off, so players' answers are known by the mail that they reply to."
    return (
        f"Players will answer to {str(values['address']).replace('@', '+TOKEN@')} (plus addressing).\n"
        "If your provider bounces that, as Yahoo does, set mail.plus_addressing = false."
    )


def _as_toml(values: Values) -> str:
    lines, current = ["# The settings of pbmserv. `pbmserv check` tries them."], ""
    for key, value in values.items():
        section, _, name = key.rpartition(".")
        if section != current:
            lines, current = [*lines, "", f"[{section}]"], section
        # JSON's strings are TOML's, except that TOML also forbids DEL.
        spelt = json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")
        lines.append(f"{name} = {spelt}" if value != "" else f"# {name} comes from {variable_of(key)}")
    return "\n".join(lines) + "\n"
