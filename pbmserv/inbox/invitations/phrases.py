"""The phrases in which an organiser changes his offer, and what each does."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Literal

from pbmserv.club.boards.settings import SETTINGS
from pbmserv.club.boards.terms import split_terms
from pbmserv.club.zones import zone_of_place
from pbmserv.engine.maps.choosing import NAME, USUAL_MAP
from pbmserv.engine.options import Option, OptionValue, read_switch
from pbmserv.games import GAMES, MAIN_GAME
from pbmserv.mail.addresses import read_address
from pbmserv.prose.durations import MINUTE, read_duration

_NUMBERS = {
    **dict.fromkeys(("a", "an", "another", "one", "once"), 1),
    **dict.fromkeys(("two", "twice", "a couple of", "a couple", "some"), 2),
    **{"three": 3, "a few": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10},
    **{"twelve": 12, "fifteen": 15, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50},
}
_NUMBER = rf"(?:[0-9]{{1,4}}|{'|'.join(sorted(_NUMBERS, key=len, reverse=True))})"
_UNIT = r"(?:(?:minute|min|hour|hr|day|week)s?|(?<=[0-9])[hd])"
_LENGTH = rf"(?P<count>{_NUMBER})[ -]?(?P<unit>{_UNIT})"
_TURN = r"(?:turn|move|round|deadline|go)s?"
BOT = r"(?:(?:ro)?bots?|ais?(?: players?)?|(?:computer|cpu)(?:s| players?| opponents?)?)"
_ADDRESS = r"[<(\[]?(?:mailto:)?[^\s<>()\[\],;:@]+@[^\s<>()\[\],;:@]*\w[>)\]]?(?: ?<mailto:[^\s<>]*>)?"
_DROP = (
    r"(?:remove|drop|without|not|except(?: for)?|leave (?:out|off)|skip|minus|un-?invite|take (?:off|out))"
)
_DROP = rf"(?:{_DROP}|(?:don'?t|do not|no need to) (?:invite|ask|include|mail|email))"
_MASTER = r"(?:(?:the|a|as|as the) )?(?:game ?master|master|gm|referee|ref|umpire|moderator|judge)"
_NO_NAME = r"the|an?|another|any|no|one|what|which|this|that|same|my|y?our|please"
_MAP = rf"(?!(?:{_NO_NAME})(?![\w-]))(?P<map>{NAME})"
# Alone, these hardly mean a map.
_EVERYDAY_NAMES = frozenset({"quick", "world", "yes", "no", "ok", "okay", "sure", "please", "thanks"})
_TIME = r"(?P<time>[0-9]{1,2}(?:[:.][0-9]{2} ?(?:am|pm)?| ?(?:am|pm)))"
_OPTION = r"(?<!\S)(?:[-‐‑‒–—―−]{1,2}[a-z]{2,}(?:=\S*\w)?|[a-z]{2,}=\S*\w)"

Wish = Literal["start", "cancel", "status"]


@dataclass
class Changes:
    game: str = ""
    # Options and settings by name, as typed.
    terms: dict[str, OptionValue] = field(default_factory=dict)
    # Addresses and userids.
    added: list[str] = field(default_factory=list)
    reserves: list[str] = field(default_factory=list)
    # Of the names that the reader was given.
    dropped: list[str] = field(default_factory=list)
    more_bots: int = 0
    more_easy_bots: int = 0
    # How many there are to be in all, if he says so. With `fills_table`, as many as there is room for.
    bots: int | None = None
    fills_table: bool = False
    team_size: int = 0
    # The players side by side, by the names that the reader was given, or as `me`.
    line_up: list[str] = field(default_factory=list)
    plays: bool | None = None
    is_master: bool = False
    wish: Wish | None = None
    unread: list[str] = field(default_factory=list)
    # Clauses that seem to be only talk.
    passed_over: list[str] = field(default_factory=list)
    # His lines without the changes, which may say yes or no.
    rest: list[str] = field(default_factory=list)

    @property
    def alters_offer(self) -> bool:
        return self != Changes(
            wish=self.wish, unread=self.unread, passed_over=self.passed_over, rest=self.rest
        )


Effect = Callable[[Changes, re.Match[str]], object]
Phrase = tuple[str, Effect]


def all_phrases(names: Sequence[str], maps: Sequence[str]) -> list[Phrase]:
    """In the order in which they are tried. `names` are the ways of naming those in the offer."""
    alone = ((_spoken(name), _term("map", name)) for name in maps if name not in _EVERYDAY_NAMES)
    return [
        *_about_people(names),
        *_about_sides(names),
        *_about_maps(maps),
        *_PHRASES,
        *_about_games(),
        *_about_options(),
        *alone,
    ]


def maps_in(text: str, maps: Sequence[str]) -> list[str]:
    """Those of the club's maps whose names occur in a text, the longest first."""
    letters = re.sub(r"[\s-]", "", text.lower())
    return sorted((name for name in maps if name.replace("-", "") in letters), key=len, reverse=True)


def zone_phrases(line: str) -> Iterator[Phrase]:
    """Those of a line such as "Paris time". The places are too many for one pattern."""
    for found in re.finditer(r"\b(?=(\w+(?: \w+)?) time\b)", line):
        if zone := zone_of_place(found[1]):
            yield rf"{found[1]} time(?: ?zone)?", _term("zone", zone)


def unmistakable_phrases(names: Sequence[str], maps: Sequence[str]) -> list[Phrase]:
    """Those that name a term wherever they stand."""
    titles = {name: game.title.lower().removesuffix(" risk") for name, game in GAMES.items()}
    return [
        *((f"{title} risk", _set(game=name)) for name, title in titles.items()),
        *_about_sides(names),
        *_about_maps(maps),
        (rf"on the {_MAP} map", _choose_map),
        *_PACE,
        *_TEAMS,
        *_FOG,
        ("fog(?: of war)?", _term("fog", True)),
    ]


def _set(**values: object) -> Effect:
    return lambda changes, _: vars(changes).update(values)


def _term(name: str, value: OptionValue) -> Effect:
    return lambda changes, _: changes.terms.update({name: value})


def _number(text: str | None) -> int:
    return int(text) if text and text.isdecimal() else _NUMBERS[text or "a"]


def _pace(changes: Changes, found: re.Match[str]) -> None:
    parts = found.groupdict()
    seconds = _number(parts.get("count")) * read_duration(f"1{parts['unit']}")
    changes.terms["deadline"] = f"{seconds // max(1, _number(parts.get('turns'))) // MINUTE}m"


def add_address(changes: Changes, found: re.Match[str]) -> None:
    if address := read_address(found[0]):
        changes.added.append(address)
    else:
        changes.unread.append(found[0])


def _add_bots(changes: Changes, found: re.Match[str]) -> None:
    changes.more_bots += _number(found["count"])


def _add_easy_bots(changes: Changes, found: re.Match[str]) -> None:
    changes.more_easy_bots += _number(found["count"]) if found["count"] else 1


def _choose_map(changes: Changes, found: re.Match[str]) -> None:
    changes.terms["map"] = found["map"].replace(" ", "-")


def _typed_option(changes: Changes, found: re.Match[str]) -> None:
    """A word after a dash that is like no option is his name: `-Ann`."""
    given, names = split_terms(found[0].split(), _declared())[1], [option.name for option in _declared()]
    changes.terms |= {
        name: value
        for name, value in given.items()
        if value is not True or get_close_matches(name, names, cutoff=0.8)
    }


def _pace_and_time(changes: Changes, found: re.Match[str]) -> None:
    _pace(changes, found)
    changes.terms["at"] = found["time"]


def _with_dice(changes: Changes, _: re.Match[str]) -> None:
    changes.game = changes.game or "risk"


_EVERY = r"(?:an?|per|each|every|/)"
_PACE: tuple[Phrase, ...] = (
    (rf"(?:(?:one|an?|1) )?{_TURN} every (?:other|second) day", _term("deadline", "2d")),
    (rf"(?:(?P<turns>{_NUMBER}) )?{_TURN} ?{_EVERY} ?(?:(?P<count>{_NUMBER}) ?)?(?P<unit>{_UNIT})", _pace),
    (rf"{_LENGTH} ?(?:{_EVERY}|for (?:an?|each|every)|between|to)? ?{_TURN}", _pace),
    (rf"daily {_TURN}", _term("deadline", "1d")),
    (rf"weekly {_TURN}", _term("deadline", "7d")),
)
_FOG: tuple[Phrase, ...] = (
    (r"light fog(?: of war)?", _term("fog", "light")),
    (r"(?:full|thick) fog(?: of war)?", _term("fog", "full")),
)
_TEAMS: tuple[Phrase, ...] = (
    (r"2 ?vs? ?2 ?vs? ?2", _term("teams", "3")),
    (r"2 ?vs? ?2|3 ?vs? ?3|(?:two|2) teams(?! of)|in teams(?! of)", _term("teams", "2")),
)
_PHRASES: tuple[Phrase, ...] = (
    (r"(?:default|usual|standard|normal|classic) map", _term("map", USUAL_MAP)),
    (rf"map:? {_MAP}(?= please|[,;.!]|$)", _choose_map),
    (rf"(?<=the )(?!(?:{_NO_NAME}) )(?P<map>{NAME} {NAME}) map", _choose_map),
    (rf"{_MAP} map", _choose_map),
    (
        rf"(?:(?:(?:one|an?|1) )?{_TURN} )?{_EVERY} (?:(?P<count>{_NUMBER}) ?)?(?P<unit>{_UNIT})"
        rf" (?:at|by) {_TIME}",
        _pace_and_time,
    ),
    *_PACE,
    (rf"{_TURN} (?:of |to |every )?{_LENGTH}", _pace),
    (r"every (?:other|second) day", _term("deadline", "2d")),
    (r"daily|every day", _term("deadline", "1d")),
    (r"weekly|every week", _term("deadline", "7d")),
    (rf"(?P<turns>once|twice|one) {_EVERY} (?P<unit>{_UNIT})", _pace),
    (rf"(?:every )?(?!an? ){_LENGTH}", _pace),
    (
        rf"(?:{_TURN} |due )+(?:at |by |is )?{_TIME}",
        lambda changes, found: changes.terms.update(at=found["time"]),
    ),
    (
        rf"(?:no|not (?:on|at)|skip|without)(?: {_TURN} (?:on|at))?(?: the)? weekends?|weekends off|weekdays",
        _term("days", "mon-fri"),
    ),
    (
        rf"(?:(?:end|stop|finish)(?: it)? (?:after|at) )?(?!an? |one )(?P<count>{_NUMBER})[ -](?:turn"
        r"|round)s?(?: long)?",
        lambda changes, found: changes.terms.update(turns=str(_number(found["count"]))),
    ),
    *_TEAMS,
    (
        rf"(?P<count>{_NUMBER}) teams(?: of (?:2|3|two|three))?|(?:in )?teams(?! of)",
        lambda changes, found: changes.terms.update(teams=str(_number(found["count"] or "2"))),
    ),
    (
        r"(?:in )?(?:teams of (?P<count>2|3|two|three)|pairs)",
        lambda changes, found: vars(changes).update(team_size=_number(found["count"] or "2")),
    ),
    (r"(?:no|without)(?: the| any)? dice", _set(game=MAIN_GAME)),
    (r"(?:with|use|roll|want)(?: the| real)? dice", _with_dice),
    *_FOG,
    (r"(?:short|quick) (?:game|one)|keep it short", _term("turns", "20")),
    (rf"(?:no|without|remove|drop|lose)(?: the| any)? {BOT}", _set(bots=0)),
    (rf"fill (?:it |up |the |table |rest |empty |other |seats )*with {BOT}", _set(fills_table=True)),
    (
        rf"(?:just|only) (?P<count>{_NUMBER}) {BOT}",
        lambda changes, found: vars(changes).update(bots=_number(found["count"])),
    ),
    (rf"(?:(?P<count>{_NUMBER}) (?:more |extra )?)?(?:easy {BOT}|bot:easy)", _add_easy_bots),
    (rf"(?P<count>{_NUMBER}) (?:more |extra )?{BOT}|bot", _add_bots),
    (
        r"(?:i'?m|i am) not (?:playing|going to play)(?: myself)?|i (?:won'?t|will not"
        r"|don'?t want to) (?:play|be playing)"
        r"(?: myself)?|(?:no seat|not a seat)(?: for me)?|(?:leave|count) me out|without me"
        r"|i'?ll sit (?:this one )?out",
        _set(plays=False),
    ),
    (
        rf"i(?:'?ll| will|'d like to| want to) (?:both )?"
        rf"(?:play(?: too| as well)?,? and(?: also)? (?:be|act) {_MASTER}"
        rf"|be {_MASTER},? and(?: also)? play)",
        _set(is_master=True, plays=True),
    ),
    (
        r"i(?:'d like| want| need| would like) to be able to (?:pause|extend|stop)(?: it| the \w+)?"
        r"(?: (?:if|when) (?:needed|necessary|need be|i need to))?",
        _set(is_master=True),
    ),
    (
        rf"(?:no|without)(?: an?)? {_MASTER}|i (?:don'?t|do not) want to be {_MASTER}",
        _term("master", "none"),
    ),
    (r"(?:i'?m|i am) playing|i(?:'?ll| will| want to) play (?:too|as well|after all)", _set(plays=True)),
    (
        rf"i(?:'?ll| will|'?m| am)? (?:just|only) (?:want to )?(?:be )?(?:{_MASTER}"
        r"|run(?:ning)? (?:it|the game)"
        rf"|watch(?:ing)?)|{_MASTER} only",
        _set(is_master=True, plays=False),
    ),
    (
        rf"(?:i(?:'?ll| will|'?m| am|'d like to| want to)(?: be| act)?|(?:make )?me) {_MASTER}",
        _set(is_master=True),
    ),
    (r"(?:no|without) (?:press|talking|chat|diplomacy|messages)", _term("press", "none")),
    (r"public press", _term("press", "public")),
    (r"(?:not rated|no ratings?)", _term("unrated", True)),
    (r"(?:don'?t|do not|no need to) wait(?: for \w+)?|stop waiting", _set(wish="start")),
    (
        r"(?:start|begin|kick off)(?: anyway| already| playing|(?: now| the game)? with (?:whoever|those"
        r"|who|what)[a-z' ]*| without (?:them|him|her"
        r"|the (?:rest|others)))?",
        _set(wish="start"),
    ),
    (r"cancel|call (?:it|the game) off|forget (?:about )?it|never ?mind|scrap it", _set(wish="cancel")),
    (
        r"status|any (?:news|answers|replies|updates?)(?: yet)?|has (?:any|every)one (?:answered"
        r"|replied)(?: yet)?|who are we (?:still )?waiting (?:for|on)"
        r"|who(?:'s| is| has| hasn'?t| else)?(?: not)?(?: in| answered| replied| said yes| playing"
        r"| missing)?(?: yet| so far)?",
        _set(wish="status"),
    ),
)


def _add_reserves(changes: Changes, found: re.Match[str]) -> None:
    changes.reserves += [read_address(name) or name for name in found["who"].split(",")]


SEASON_PHRASES: tuple[Phrase, ...] = (
    (r"(?P<who>[\w.+@-]+) as (?:a )?reserve", _add_reserves),
    (r"[-–—]*reserves?= ?(?P<who>\S*\w)", _add_reserves),
    (
        rf"(?!an? )(?P<count>{_NUMBER}) rounds?(?! ?{_EVERY})",
        lambda changes, found: changes.terms.update(rounds=str(_number(found["count"]))),
    ),
    (
        rf"(?:(?:boards|tables) of|(?={_NUMBER} seats)) ?(?P<count>{_NUMBER})(?: seats)?",
        lambda changes, found: changes.terms.update(seats=str(_number(found["count"]))),
    ),
    *((rf"(?:no|without|not)(?: a| the)? {name}", _term(name, "off")) for name in ("swiss", "final")),
    *((rf"[-–—]*{name}(?!=)", _term(name, True)) for name in ("swiss", "final")),
)


def _about_people(names: Sequence[str]) -> Iterator[Phrase]:
    """These come first, with typed options, since an address or an option may hold any other phrase."""
    takes_value = "|".join(option.name for option in _declared() if "=" in option.syntax)
    yield rf"[-–—]{{1,2}}(?:{takes_value}) (?![-–—])\S*\w", _typed_option
    yield _OPTION, _typed_option
    if names:
        name = rf"(?:{'|'.join(map(re.escape, sorted(names, key=len, reverse=True)))})(?![\w@])"

        def drop(changes: Changes, found: re.Match[str]) -> None:
            changes.dropped += re.findall(rf"(?<![\w.]){name}", found["who"])

        several = rf"(?P<who>{name}(?:(?:,| and| or| &) {name})*)"
        yield rf"{_DROP} {several}", drop
        yield rf"(?:leave|take) {several} (?:out|off)", drop
    yield _ADDRESS, add_address


def _about_sides(names: Sequence[str]) -> Iterator[Phrase]:
    """`Me and Bob against Cat and Dan`."""
    known = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    name = rf"(?:{known}|me|myself|i)(?![\w@'])"
    side = rf"{name}(?:(?:,| and| &| \+) {name}){{1,2}}"
    against = r",? (?:against|versus|vs?\.?) "

    def line_up(changes: Changes, found: re.Match[str]) -> None:
        sides = [re.findall(rf"(?<![\w.]){name}", each) for each in re.split(against, found[0])]
        if len(set(map(len, sides))) > 1:
            changes.unread.append(found[0])
        else:
            changes.line_up = [each for own in sides for each in own]
            changes.terms["teams"] = str(len(sides))

    if names:
        yield rf"{side}(?:{against}{side}){{1,2}}", line_up


def _about_maps(maps: Sequence[str]) -> Iterator[Phrase]:
    for name in maps:
        spoken = _spoken(name)
        on = "on" if name in _EVERYDAY_NAMES else "on(?: the)?"
        yield (
            rf"{spoken} map|map(?::| of| is| called)? {spoken}|{on} {spoken}(?! map| time|/)",
            _term("map", name),
        )


def _spoken(map_name: str) -> str:
    return rf"[\"“]?{map_name.replace('-', '[ -]?')}(?!-)[\"”]?"


def _about_games() -> Iterator[Phrase]:
    """A game is named by its title's first word, or by its own name unless that is just `risk`."""
    for name, game in GAMES.items():
        yield "|".join({game.title.split()[0].lower(), name} - {"risk"}), _set(game=name)


def _about_options() -> Iterator[Phrase]:
    for option in _declared():
        if option.read is read_switch or option.stands_alone or option.syntax.strip("-") == option.name:
            word = rf"{option.name}(?: of war)?"
            yield rf"(?:no|without|not) {word}|{word} off", _term(option.name, "off")
            yield word, _term(option.name, True)


def _declared() -> list[Option]:
    by_name: Mapping[str, Option] = {
        option.name: option for game in GAMES.values() for option in (*game.rules.options, *SETTINGS)
    }
    return list(by_name.values())
