"""Decides whose part in an offer a mail's sender has, and who deals with it."""

from collections.abc import Callable
from functools import partial

from sqlalchemy import ColumnElement, or_, select

from pbmserv.club.accounts import members
from pbmserv.club.context import Context, PlayError
from pbmserv.club.invitations import offers
from pbmserv.club.post import OutgoingMail
from pbmserv.commands.prepared import PreparedMail
from pbmserv.commands.request import Asker
from pbmserv.inbox import requests
from pbmserv.inbox.finding import is_plain_words
from pbmserv.inbox.invitations import climbers, entrants, guests, never, openings, organisers
from pbmserv.inbox.invitations.answer import Answer
from pbmserv.inbox.invitations.changes import read_changes
from pbmserv.prose.lines import typed
from pbmserv.prose.yes_or_no import sounds_automatic, yes_or_no
from pbmserv.store.tables import Invitation, Offer, Token

# It gives the mail's answer, or None if the mail gets none.
Responder = Callable[[], OutgoingMail | None]


def without_token(context: Context, mail: PreparedMail) -> Responder | None:
    """What deals with a new mail, if it is about an offer."""
    if mail.others and (offer := _thread_of(context, mail)):
        return partial(_among_friends, context, mail, offer)
    if (
        climbers.is_asked_for(mail)
        and not members.at_address(context, mail.sender)
        and not never.is_said(mail)
    ):
        return partial(climbers.offer_place, context, mail)
    if not is_plain_words(mail):
        return None
    if mail.others:
        return partial(openings.offer_game, context, mail)
    is_member = bool(members.at_address(context, mail.sender))
    if not is_member and never.is_said(mail):
        return partial(never.take_untagged, context, mail)
    if (person := _still_to_answer(context, mail)) and (not is_member or _is_about_offer(mail, person)):
        return partial(_take, Answer(context, mail, person, _is_believed(context, mail)))
    return None if is_member else partial(openings.welcome, context, mail)


def by_token(context: Context, mail: PreparedMail, token: Token) -> OutgoingMail | None:
    offer = offers.locked(context, token.details["offer"])
    people = offer.invitations if offer else []
    asked = next((each for each in people if each.id == token.details["invitation"]), None)
    writer = offers.at_address(offer, mail.sender) if offer else None
    if offer and writer and asked and mail.sender not in offers.addresses_of(asked) and writer is not asked:
        # The token came to him in the Cc of a friend's answer, or in a forward.
        return _among_friends(context, mail, offer)
    address = token.details["address"]
    if address and not members.at_address(context, address) and never.is_said(mail):
        never.take(context, address)
        return None
    if asked is None:
        raise PlayError("That invitation no longer stands, so nothing was done.")
    answer = Answer(context, mail, asked, is_believed=True)
    return _with_requests(context, mail, token, asked, _take(answer)) or entrants.how_it_stands(answer)


def _among_friends(context: Context, mail: PreparedMail, offer: Offer) -> OutgoingMail | None:
    person = offers.at_address(offer, mail.sender)
    if person is None:
        organisers.tell_of_uninvited_yes(context, mail, offer)
        return None
    return _take(Answer(context, mail, person, _is_believed(context, mail), is_to_all=True))


def _take(answer: Answer) -> OutgoingMail | None:
    if sounds_automatic(answer.mail.typed_lines):
        return None
    if answer.offer.kind == "ladder":
        return climbers.take(answer)
    if entrants.is_under_way_for(answer):
        return entrants.any_orders(answer)
    return organisers.take(answer) if answer.person.is_organiser else guests.take(answer)


def _with_requests(
    context: Context, mail: PreparedMail, token: Token, person: Invitation, answer: OutgoingMail | None
) -> OutgoingMail | None:
    """Carry out what else a member's answer asks for, such as "yes, but I am away until Monday"."""
    account = person.account
    if not (
        account and account.status == "active" and mail.vouched and mail.sender in account.confirmed_addresses
    ):
        return answer
    asker = Asker(context, mail, account, token)
    wishes = requests.wishes_of(asker)
    if not wishes.found:
        return answer
    # Where the mail holds nothing else, it is no fault that it says nothing about the offer.
    is_all_read = not any(typed(wishes.rest)) and answer and answer.kind == "error"
    return requests.carry_out(asker, wishes, lambda rest: None if is_all_read else answer)


def _is_believed(context: Context, mail: PreparedMail) -> bool:
    """Whether a mail with no token counts. A bare From line can seat a member, but confirms no address."""
    is_known = context.settings.signup == "open" or bool(members.at_address(context, mail.sender))
    return mail.is_proved or (mail.vouched and is_known)


def _thread_of(context: Context, mail: PreparedMail) -> Offer | None:
    """The offer whose mail this one answers. Some mail programs name only the friend's mail, or none."""
    is_its_thread: ColumnElement[bool] = Offer.message_id.in_(mail.references)
    if mail.subject and (mail.references or mail.is_reply):
        has_reader = Offer.invitations.any(Invitation.address.in_([each.address for each in mail.others]))
        is_its_thread |= (Offer.subject == mail.subject[: offers.LONGEST_SUBJECT]) & has_reader
    number = context.session.scalar(select(Offer.id).where(is_its_thread).order_by(Offer.id.desc()).limit(1))
    return offers.locked(context, number) if number else None


def _still_to_answer(context: Context, mail: PreparedMail) -> Invitation | None:
    """The sender's part in the latest offer that is open, where he has written a new mail about it."""
    own = [account.id for account in members.at_address(context, mail.sender)]
    query = (
        select(Offer.id)
        .join(Invitation)
        .where(or_(Invitation.address == mail.sender, Invitation.account_id.in_(own)))
        .where(Offer.status.in_(offers.ASKING), Invitation.status.not_in(("unreachable", "unasked")))
        .where(Invitation.is_organiser | (Invitation.status != "no"))
    )
    number = context.session.scalar(query.order_by(Offer.id.desc()).limit(1))
    offer = offers.locked(context, number) if number else None
    return offers.at_address(offer, mail.sender) if offer else None


def _is_about_offer(mail: PreparedMail, person: Invitation) -> bool:
    """A member may well be writing about something else."""
    lines = [mail.subject, *mail.typed_lines]
    if person.is_organiser:
        return read_changes(lines).wish in ("start", "status")
    return person.status != "yes" and yes_or_no(lines) != "unclear"
