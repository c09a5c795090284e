"""Time zones: which one a player is shown, and reading one as people name theirs."""

import re
import unicodedata
from collections import Counter
from difflib import get_close_matches
from functools import cache
from importlib.resources import files
from zoneinfo import available_timezones

from pbmserv.prose.words import offset_name
from pbmserv.store.tables import Account, Board

_OFFSET = re.compile(r"(?:utc|gmt) ?([+−–-]) ?(0?[0-9]|1[0-4])(?::?(00|30|45))?", re.IGNORECASE)
# People write the winter's abbreviation all year, and mean their own clock. The zone database's EST
# and MST never change for summer.
_ABBREVIATIONS = {
    "America/St_Johns": "nst ndt",
    "America/Halifax": "adt",
    "America/New_York": "est edt et eastern",
    "America/Chicago": "cdt ct",
    "America/Denver": "mst mdt mt mountain",
    "America/Los_Angeles": "pst pdt pt pacific",
    "America/Anchorage": "akst akdt",
    "Pacific/Honolulu": "hst",
    "America/Sao_Paulo": "brt",
    "Europe/London": "bst uk",
    "Europe/Lisbon": "wet west",
    "Europe/Paris": "cet cest met central_european",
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
# Large places that the zone database does not name.
_OTHER_PLACES = {
    "America/New_York": "boston washington philadelphia miami atlanta nyc florida",
    "America/Toronto": "montreal ottawa",
    "America/Chicago": "houston dallas austin texas",
    "America/Los_Angeles": "san_francisco seattle portland san_diego las_vegas california",
    "America/Sao_Paulo": "rio rio_de_janeiro",
    "Europe/London": "england scotland wales uk britain edinburgh glasgow manchester",
    "Europe/Berlin": "germany munich hamburg frankfurt cologne",
    "Europe/Madrid": "spain barcelona",
    "Europe/Lisbon": "portugal porto",
    "Europe/Rome": "milan",
    "Europe/Zurich": "geneva",
    "Africa/Johannesburg": "cape_town",
    "Asia/Kolkata": "delhi new_delhi mumbai bangalore bengaluru chennai",
    "Asia/Shanghai": "beijing shenzhen",
    "Asia/Tokyo": "osaka kyoto",
    "Australia/Sydney": "canberra",
    "Pacific/Auckland": "new_zealand wellington",
    "Pacific/Honolulu": "hawaii",
}


def shown_to(account: Account | None, board: Board | None = None) -> str:
    """The player's own zone, else the board's, else the offset of his latest mail."""
    if account and account.has_chosen_zone:
        return account.zone
    if board and (zone := board.settings.get("zone", "UTC")) != "UTC":
        return str(zone)
    return offset_name(account.utc_offset or 0) if account else "UTC"


def choose(account: Account, zone: str) -> None:
    account.zone, account.has_chosen_zone = zone, True


def zone_of_place(name: str) -> str | None:
    """The zone of a city, or of a country that has only one."""
    bare = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return _places().get(bare.strip().lower().removeprefix("the ").replace(" ", "_"))


@cache
def _names() -> dict[str, str]:
    """Each zone by its name, and by the last part of that."""
    zones = {name.lower(): name for name in available_timezones() - {"localtime", "Factory"}}
    cities = {
        key.rpartition("/")[2]: name for key, name in sorted(zones.items()) if not key.startswith("etc/")
    }
    return cities | zones


@cache
def _places() -> dict[str, str]:
    def rows(table: str) -> list[list[str]]:
        lines = (files("tzdata") / "zoneinfo" / table).read_text(encoding="utf-8").splitlines()
        return [line.split("\t") for line in lines if not line.startswith("#")]

    zones = [(code, zone) for code, _, zone, *_ in rows("zone.tab") if code != "AQ"]
    counts, countries = Counter(code for code, _ in zones), {row[0]: row[1] for row in rows("iso3166.tab")}
    places = {countries[code].lower().replace(" ", "_"): zone for code, zone in zones if counts[code] == 1}
    places |= {zone.rpartition("/")[2].lower(): zone for _, zone in zones}
    return places | {place: zone for zone, names in _OTHER_PLACES.items() for place in names.split()}


def read_zone(text: str) -> str:
    """Read a time zone by its name, its city, its abbreviation or its offset, in any letter case."""
    if found_offset := _OFFSET.fullmatch(text.strip()):
        sign, hours, minutes = found_offset.groups("0")
        return offset_name((int(hours) * 60 + int(minutes)) * (1 if sign == "+" else -1))
    wanted = text.strip().lower().replace(" ", "_")[:40]
    if wanted in _AMBIGUOUS:
        raise ValueError(f"{wanted.upper()} is ambiguous, so name your zone, such as {_AMBIGUOUS[wanted]}")
    known = _names()
    short = {word: name for name, words in _ABBREVIATIONS.items() for word in words.split()}
    if found := short.get(wanted) or known.get(wanted) or zone_of_place(text[:40]):
        return found
    # The nearest to an offset or to an unknown abbreviation is some other part of the world.
    is_name = len(wanted) > 4 and wanted[:3] not in ("gmt", "utc")
    near = get_close_matches(wanted, known, n=1, cutoff=0.8) if is_name else []
    raise ValueError(f"did you mean {known[near[0]]}?" if near else "name a zone such as Europe/Paris or UTC")
