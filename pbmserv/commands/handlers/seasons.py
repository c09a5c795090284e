"""Starting a season, its table, and what its players and its organiser can ask for by reply."""

import re
from dataclasses import replace

from sqlalchemy import select

from pbmserv.club.accounts import userids
from pbmserv.club.boards import terms
from pbmserv.club.context import Context, PlayError
from pbmserv.club.invitations import asking, offers, starting
from pbmserv.club.post import OutgoingMail
from pbmserv.club.seasons import entrants, finding, rounds, wording
from pbmserv.club.seasons.table import table_of
from pbmserv.club.seasons.terms import MOST_ENTRANTS, TOO_MANY
from pbmserv.commands.call import Call
from pbmserv.commands.declaration import command
from pbmserv.commands.handlers import inviting, leaving, looking
from pbmserv.commands.request import Asker, RequestCall, Wish, request
from pbmserv.engine.options import Option
from pbmserv.notices import Note, note
from pbmserv.prose.document import Bullets, Item
from pbmserv.prose.words import listed
from pbmserv.store.tables import Account, Invitation, Offer, Part, Season

_RESERVES = re.compile(r"(?<!\S)[-‐‑‒–—―−]*reserves?(?: ?[=:] ?| |$)", re.IGNORECASE)
_LISTED = re.compile(
    r"<[^<>\s]+@[^<>\s]+>[,;]|^[^<>:]{0,60}<[^<>\s]+@[^<>\s]+>$|^\W*reserves? ?[=:]", re.IGNORECASE
)
_THE_SEASON = r"(?:this|the|our) (?:whole )?(?:season|league|tournament)"
_I_WANT = r"(?:I(?:'d like to| want to| have to| need to| must|'ll(?: have to)?|'m going to)? )"


@command(
    "GAME season NAME [PLAYER...] [--reserves=PLAYER,...] [-option] [--setting]",
    f"Invite up to {MOST_ENTRANTS} people, by address or userid, to rounds of games with a table. The list "
    "may go on in the body. You are its master, and play only if you name yourself.",
    "seasons",
    reads_body=True,
)
def season(call: Call) -> OutgoingMail:
    context, mail = call.context, call.mail
    offer = offers.new_offer(context, "season", call.game.name)
    finding.add_season(context, offer, finding.name_in(call["NAME"]))
    declared = offers.terms_of(offer, offer.game)
    more, message = _rest_of_list(call, declared)
    words, given = terms.split_terms(
        _RESERVES.sub(" reserves: ", f"{call['PLAYER']} {more}").split(), declared
    )
    players, reserves = map(_people_in, " ".join(words).partition("reserves:")[::2])
    if len({*players, *reserves}) > MOST_ENTRANTS:
        raise PlayError(TOO_MANY)
    organiser = inviting.add_players(call, offer, players, master="me")
    offer.master = organiser.account
    offers.require_may_invite(context, organiser)
    for name in reserves:
        if name not in players:
            offers.add_reserve(context, offer, name)
    offers.keep_mail(offer, mail.message_id, "", [] if mail.token else message)
    offers.change_terms(context, offer, offer.game, given)
    offers.require_playable(context, offer)
    return inviting.send_or_confirm(call, offer)


def _people_in(text: str) -> list[str]:
    names = inviting.names_in(text.split())
    if any(map(userids.BOT_NAME.fullmatch, names)):
        raise PlayError(offers.NO_BOTS_IN_A_SEASON)
    return names


def _rest_of_list(call: Call, declared: list[Option]) -> tuple[str, list[str]]:
    """The lines of the body that go on with the command; and the others, which are for the guests."""
    own = {call.mail.sender, *(account.name for account in call.senders)}
    members = set(call.context.session.scalars(select(Account.name).where(Account.status == "active")))
    more: list[str] = []
    words: list[str] = []
    follows_list = True
    for line in call.mail.typed_lines:
        plain, given = terms.split_terms(line.split(), declared)
        names = [name.strip(".") for name in re.split(r"[\s,;]+", " ".join(plain).lower()) if name]
        known = sum("@" in name or name in members or name == "and" for name in names)
        # One word in two will do, so that a slip is refused and not passed on as his words.
        are_people = known and 2 * known >= len(names) and (follows_list or known > 1 or "@" in line)
        is_signature = set(names) <= own and not (more and follows_list)
        are_options = not names and any(option.name in given or "=" in line for option in declared)
        is_listed = are_options or _LISTED.search(line) or (are_people and not is_signature)
        (more if is_listed else words).append(line)
        follows_list = bool(is_listed) or line.endswith(":") or (follows_list and not (line or more))
    return " ".join(more), words


@command("GAME table [NAME]", "A season's table and boards. With no name, the list of seasons.", "seasons")
def table(call: Call) -> OutgoingMail:
    context, readers = call.context, call.senders
    if not call["NAME"]:
        seasons = [each for each in finding.latest(context, readers) if each.offer.game == call.game.name]
        items = [Item(f"{each.name}: {wording.state_of(each)}") for each in seasons]
        how = (
            f'"{call.game.name} table NAME" gets the table of one, and "help seasons" tells how to start one.'
        )
        return call.answer(
            f"Seasons of {call.game.name}", Bullets(items) if items else "There are none.", how
        )
    found = finding.require_named(context, finding.name_in(call["NAME"]), readers)
    reader = next((each for each in readers if entrants.entry_of(found, each)), None)
    notice = _whole_table(context, found, reader)
    return wording.mail_for(found, reader, notice) if reader else call.answer_with(notice)


@command(
    "GAME withdraw USER PASS [NAME]",
    "Leave a season. You resign your board there, and keep your points.",
    "seasons",
)
def withdraw_by_command(call: Call) -> OutgoingMail:
    context, account = call.context, call.account
    if call["NAME"]:
        seasons = [finding.require_named(context, finding.name_in(call["NAME"]), [account])]
    else:
        seasons = [each for each in finding.of_player(context, account) if each.offer.game == call.game.name]
    return _withdraw(context, _only(_those_he_is_in(seasons, account)), account)


def _whole_table(context: Context, season: Season, reader: Account | None) -> Note:
    subject = f"Season {season.name}: the table"
    return wording.table_note(context, season, table_of(context, season), reader, subject, is_whole=True)


def _withdraw(context: Context, season: Season, account: Account) -> OutgoingMail:
    entrants.withdraw(context, finding.lock(context, season), account)
    told = note(
        "You have withdrawn",
        f"You have left the season {season.name}, and keep any points that you have.",
        'If you change your mind, answer this mail with "I am back".',
    )
    return wording.mail_for(season, account, told)


def _those_he_is_in(seasons: list[Season], account: Account) -> list[Season]:
    return [
        each for each in seasons if not each.is_over and entrants.takes_part(entrants.entry_of(each, account))
    ]


def _only(seasons: list[Season]) -> Season:
    if not seasons:
        raise PlayError("You are in no such season, or it is over, so nothing was done.")
    if len(seasons) > 1:
        raise PlayError(
            f"You are in the seasons {listed(each.name for each in seasons)}. "
            "Say it in an answer to a mail of the one that you mean."
        )
    return seasons[0]


# Requests by reply


def _season_answered(asker: Asker) -> Season | None:
    """The season whose own mail he answers: its invitation, its table or other news of it."""
    number = asker.token.details.get("offer") if asker.token else None
    offer = asker.context.session.get(Offer, number) if number else None
    return offer.season if offer and offer.status not in ("proposed", "cancelled") else None


def seasons_meant(asker: Asker, or_latest: bool = False) -> list[Season]:
    """That of the mail or board which he answers. With neither, those of his that run, or else his latest."""
    if answered := _season_answered(asker):
        return [answered]
    if asker.match:
        return list(filter(None, [finding.of_board(asker.context, asker.match.board.id)]))
    running = finding.of_player(asker.context, asker.account)
    if running or not or_latest:
        return running
    past = finding.latest(asker.context, [asker.account])
    return [each for each in past if entrants.entry_of(each, asker.account)][:1]


def _is_about_a_season(asker: Asker, wish: Wish) -> bool:
    """Elsewhere than in an answer to its own mail, such words may mean a board, or an order."""
    is_plain = wish.is_keyword or re.search(_THE_SEASON, wish.text, re.IGNORECASE)
    return bool(is_plain or _season_answered(asker))


def _ask(call: RequestCall, season: Season, subject: str, text: str) -> OutgoingMail:
    question = call.question(subject, text)
    assert question.claims is not None
    details = question.claims.details | {"offer": season.offer_id}
    return replace(question, claims=replace(question.claims, details=details))


@request(
    "TABLE",
    "The table of your season.",
    r"(?:(?:show|send|see|get|have)(?: me)? |what(?:'s| is| are) )?(?:the )?"
    r"(?:(?:whole|full|latest|current|final|season|league|tournament) ){0,2}"
    rf"(?:table|standings|scores|leaderboard|rankings?)(?: (?:in|of|for) {_THE_SEASON})?(?: so far)?",
    rf"(?P<vague>{looking.WHO_LEADS})(?:(?: in)? {_THE_SEASON})?(?: so far)?",
    applies=lambda asker, wish: (
        bool(seasons_meant(asker, or_latest=True))
        and not (wish["vague"] and asker.match and not _is_about_a_season(asker, wish))
    ),
    takes_questions=True,
    follows_orders=True,
)
def table_by_reply(call: RequestCall) -> OutgoingMail:
    asker, season = call.asker, _only(seasons_meant(call.asker, or_latest=True))
    if finding.named(asker.context, season.name, [asker.account]) is None:
        raise PlayError("That season is private.")
    return wording.mail_for(season, asker.account, _whole_table(asker.context, season, asker.account))


@request(
    "WITHDRAW",
    "Leave your season, after a YES. You resign your board there, and keep your points.",
    rf"{_I_WANT}?(?:withdraw|resign|quit|leave|retire|(?:drop|pull|bow) out)(?: me)?"
    rf"(?:(?: from| of)? {_THE_SEASON})?",
    rf"(?:I'm (?:withdrawing|leaving|quitting|out|(?:dropping|pulling) out)|(?:take|count) me out|remove me)"
    rf"(?:(?: from| of)? {_THE_SEASON})?",
    *leaving.RESIGNING,
    applies=lambda asker, wish: (
        _is_about_a_season(asker, wish) and bool(_those_he_is_in(seasons_meant(asker), asker.account))
    ),
    takes_questions=True,
    follows_orders=True,
)
def withdraw(call: RequestCall) -> OutgoingMail:
    asker = call.asker
    season = _only(_those_he_is_in(seasons_meant(asker), asker.account))
    if call.is_confirmed:
        return _withdraw(asker.context, season, asker.account)
    cost = f"You would leave the season {season.name}, and resign your board there. You keep your points."
    return _ask(call, season, "Do you want to withdraw?", cost)


def _has_left(asker: Asker, wish: Wish) -> bool:
    """Whoever can have his very seat back is asking for that."""
    seat = asker.match.seat_of(asker.account) if asker.match and asker.match.board.status != "over" else None
    seasons = seasons_meant(asker)
    entry = entrants.entry_of(seasons[0], asker.account) if len(seasons) == 1 else None
    if seat or entry is None or entrants.takes_part(entry):
        return False
    return entry.part == "vanished" or _is_about_a_season(asker, wish)


@request(
    "REJOIN",
    "Come back to a season that you have left, and play from its next round.",
    r"(?:I'm )?(?:back|still here)(?: now| again| in)?|I'm (?:still |back )?in",
    rf"{_I_WANT}?(?:re-?join|come back|return|play again|keep playing)(?:(?: to| in)? {_THE_SEASON})?",
    rf"(?:let|put|count) me (?:back(?: in)?|in(?: again)?)(?: {_THE_SEASON})?",
    applies=_has_left,
)
def rejoin(call: RequestCall) -> OutgoingMail:
    context, account = call.asker.context, call.asker.account
    season = finding.lock(context, _only(seasons_meant(call.asker)))
    entry = entrants.entry_of(season, account)
    assert entry is not None
    news = entrants.let_in(context, season, entry)
    starting.start_if_settled(context, season.offer)
    return wording.mail_for(season, account, note("You are in", news))


# The organiser's requests. Before the start, his answers are read as changes to the offer.


def _is_organisers(asker: Asker, wish: Wish) -> bool:
    season = _season_answered(asker)
    return bool(season and season.round and season.offer.master is asker.account)


def _his_season(asker: Asker) -> Season:
    season = finding.lock(asker.context, _only(seasons_meant(asker)))
    if season.is_over:
        raise PlayError(f"The season {season.name} is over.")
    return season


def _told(call: RequestCall, season: Season, *news: str) -> OutgoingMail:
    context, organiser = call.asker.context, call.asker.account
    notice = wording.table_note(context, season, table_of(context, season), organiser, "That worked", *news)
    return wording.mail_for(season, organiser, notice)


_PEOPLE = r"(?P<people>[\w.+@-]+(?:(?:,| and|, and) [\w.+@-]+| [\w.+-]+@[\w.-]+)*)"


@request(
    "ADD sam@example.org [as a reserve]",
    "For a season's organiser: invite one more, make a reserve a player, or undo a DROP.",
    rf"(?:add|invite|enter) {_PEOPLE}(?: to {_THE_SEASON})?"
    r"(?P<reserve> (?:as(?: an?)?|to the) (?:reserve|sub|substitute)s?)?",
    applies=_is_organisers,
)
def add(call: RequestCall) -> OutgoingMail:
    context, season = call.asker.context, _his_season(call.asker)
    part: Part = "reserve" if call.wish["reserve"] else "player"
    offers.require_may_invite(context, offers.organiser_of(season.offer))
    news = []
    for name in _people_in(call.wish["people"]):
        entry = offers.add_named(context, season.offer, call.asker.account.name if name == "me" else name)
        if entry.is_organiser or (entry.status == "yes" and entry.part not in ("withdrawn", "vanished")):
            entry.status = "yes"
            news.append(f"{entry.name} is now a {part}.")
        else:
            entry.status = "unasked"
            news.append(f"{entry.name} is invited, and is a {part} after a yes.")
        entry.part = part
    if problems := asking.invite(context, season.offer):
        raise PlayError(" ".join(problems))
    entrants.fill_seats(context, season)
    return _told(call, season, *news)


@request(
    "DROP bob",
    "For a season's organiser: take someone out of it, after a YES. A reserve or a bot takes his seat.",
    rf"(?:drop|remove|eject|kick(?: out)?|take out) (?!me\b|out\b)(?P<who>[\w.+@-]+)(?: from {_THE_SEASON})?",
    rf"(?:take|kick|throw) (?!me\b)(?P<who>[\w.+@-]+) (?:out|off)(?:(?: of)? {_THE_SEASON})?",
    applies=_is_organisers,
    takes_questions=True,
)
def drop(call: RequestCall) -> OutgoingMail:
    context, season = call.asker.context, _his_season(call.asker)
    if (name := call.wish["who"].lower()) in ("him", "her", "them"):
        # The YES will not name him again.
        name = _one_mentioned(season, call.asker)
        call = replace(call, wish=replace(call.wish, values={"who": name}))
    entry = _entry_called(season, name)
    assert entry.account is not None, "a season has no bots"
    if not call.is_confirmed:
        cost = f"{entry.name} would be out of the season {season.name}, and lose any seat there."
        return _ask(call, season, f"Drop {entry.name}?", cost)
    if entrants.takes_part(entry):
        told = note("You are out of the season", f"The organiser has taken you out of {season.name}.")
        wording.tell(context, season, entry.account, told)
    entrants.remove(context, season, call.asker.account, entry.account)
    return _told(call, season, f"{entry.name} is out of the season.")


def _one_mentioned(season: Season, asker: Asker) -> str:
    words = set(re.findall(r"[\w-]+", " ".join(asker.mail.typed_lines).lower())) - {asker.account.name}
    names: set[str] = words & {each.account.name for each in season.offer.invitations if each.account}
    if len(names) != 1:
        raise PlayError('Whom do you mean? Name him as the table does, as in "drop bob".')
    return names.pop()


def _entry_called(season: Season, name: str) -> Invitation:
    by_userid = (each for each in season.offer.invitations if each.account and each.account.name == name)
    if entry := next(by_userid, None) or next(
        (e for e in season.offer.invitations if e.address == name), None
    ):
        return entry
    raise PlayError(f'Nobody in {season.name} is called "{name[:40]}". Name him as the table does.')


@request(
    "END the season",
    "For a season's organiser: make the round that is being played the last, after a YES.",
    rf"(?:let's )?(?:end|cancel|stop|finish|call off)(?: {_THE_SEASON})?(?: now| after this round)?",
    applies=lambda asker, wish: _is_organisers(asker, wish) and wish.text.lower() != "stop",
    takes_questions=True,
)
def end(call: RequestCall) -> OutgoingMail:
    season = _his_season(call.asker)
    how = 'Its boards play on. To stop one now, answer any of its mails with "draw".'
    if not call.is_confirmed:
        return _ask(call, season, "End the season?", f"This round of {season.name} would be the last. {how}")
    rounds.end_after_this_round(season)
    return _told(call, season, f"This round is the last. {how}")
