"""Time zones: which one a player is shown, and reading one as people name theirs."""

from difflib import get_close_matches
from zoneinfo import available_timezones

from pbmserv.prose.words import offset_name
from pbmserv.store.tables import Account, Board

# People write the winter's abbreviation all year, and mean their own clock. The zone database's EST
# and MST never change for summer.
_ABBREVIATIONS = {
    "America/St_Johns": "nst ndt",
    "America/Halifax": "adt",
    "America/New_York": "est edt et",
    "America/Chicago": "cdt ct",
    "America/Denver": "mst mdt mt",
    "America/Los_Angeles": "pst pdt pt",
    "America/Anchorage": "akst akdt",
    "Pacific/Honolulu": "hst",
    "America/Sao_Paulo": "brt",
    "Europe/London": "bst uk",
    "Europe/Lisbon": "wet west",
    "Europe/Paris": "cet cest met",
    "Europe/Berlin": "mez mesz",
    "Europe/Athens": "eet eest",
    "Europe/Moscow": "msk",
    "Africa/Johannesburg": "sast",
    "Asia/Singapore": "sgt",
    "Asia/Hong_Kong": "hkt",
    "Asia/Seoul": "kst",
    "Asia/Tokyo": "jst",
    "Australia/Perth": "awst",
    "Australia/Adelaide": "acst acdt",
    "Australia/Sydney": "aest aedt aet",
    "Pacific/Auckland": "nzst nzdt",
}
_AMBIGUOUS = {
    "ast": "America/Halifax, America/Puerto_Rico or Asia/Riyadh",
    "cst": "America/Chicago, America/Mexico_City or Asia/Shanghai",
    "ist": "Asia/Kolkata, Europe/Dublin or Asia/Jerusalem",
}


def shown_to(account: Account | None, board: Board | None = None) -> str:
    """The player's own zone, else the board's, else the offset of his latest mail."""
    if account and account.has_chosen_zone:
        return account.zone
    if board and (zone := board.settings.get("zone", "UTC")) != "UTC":
        return str(zone)
    return offset_name(account.utc_offset or 0) if account else "UTC"


def read_zone(text: str) -> str:
    """Read a time zone by its name, its city or its abbreviation, in any letter case."""
    wanted = text.strip().lower().replace(" ", "_")[:40]
    if wanted in _AMBIGUOUS:
        raise ValueError(f"{wanted.upper()} is ambiguous, so name your zone, such as {_AMBIGUOUS[wanted]}")
    zones = {name.lower(): name for name in available_timezones() - {"localtime", "Factory"}}
    cities = {
        key.rpartition("/")[2]: name for key, name in sorted(zones.items()) if not key.startswith("etc/")
    }
    known = cities | zones
    short = {word: name for name, words in _ABBREVIATIONS.items() for word in words.split()}
    if found := short.get(wanted) or known.get(wanted):
        return found
    # The nearest to an offset or to an unknown abbreviation is some other part of the world.
    is_name = len(wanted) > 4 and wanted[:3] not in ("gmt", "utc")
    near = get_close_matches(wanted, known, n=1, cutoff=0.8) if is_name else []
    raise ValueError(f"did you mean {known[near[0]]}?" if near else "name a zone such as Europe/Paris or UTC")
