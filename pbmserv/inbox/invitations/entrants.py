"""Answers to a season's invitation, or to another mail about its offer, that come after the start."""

from pbmserv.club.post import OutgoingMail
from pbmserv.club.seasons import entrants, wording
from pbmserv.club.seasons.table import table_of
from pbmserv.inbox.invitations import players
from pbmserv.inbox.invitations.answer import Answer
from pbmserv.notices import note
from pbmserv.prose.document import Callout
from pbmserv.prose.yes_or_no import sounds_automatic, yes_or_no
from pbmserv.store.tables import Season


def is_under_way_for(answer: Answer) -> bool:
    """Whether he is in a season that has begun, or organises it. What he asks for is then a request."""
    season, person = answer.offer.season, answer.person
    return bool(season and season.round and (person.is_organiser or entrants.takes_part(person)))


def late_yes(answer: Answer, season: Season) -> OutgoingMail:
    is_new = answer.person.account is not None and answer.person.account.status == "invited"
    account = answer.admit()
    news = entrants.let_in(answer.context, season, answer.person)
    return wording.mail_for(season, account, note("You are in", news, *players.about_account(answer, is_new)))


def any_orders(answer: Answer) -> OutgoingMail | None:
    season, account = answer.offer.season, answer.person.account
    match = entrants.board_of(answer.context, season, account) if season and account else None
    return (
        players.after_the_start(answer, match) if match and match.read(answer.mail.lines).holds_play else None
    )


def how_it_stands(answer: Answer) -> OutgoingMail | None:
    context, season, account = answer.context, answer.offer.season, answer.person.account
    if not (season and account and is_under_way_for(answer)) or sounds_automatic(answer.lines):
        return None
    still_in = [Callout("You are still in the season. To leave it, answer with WITHDRAW.", alarm=True)]
    says_no = yes_or_no(answer.lines) == "no" and entrants.takes_part(answer.person) and not season.is_over
    subject, table = f"The season {season.name} has begun", table_of(context, season)
    notice = wording.table_note(context, season, table, account, subject, *still_in * says_no)
    return wording.mail_for(season, account, notice)
