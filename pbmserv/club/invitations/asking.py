"""Sends an offer's mails: one invitation and one reminder for each guest, and news for its organiser."""

from datetime import datetime

from sqlalchemy import ColumnElement, delete, select

from pbmserv.club import budget
from pbmserv.club.boards import dealing
from pbmserv.club.budget import UnwantedMailError
from pbmserv.club.context import Context, PlayError
from pbmserv.club.invitations import newcomers, offers, wording
from pbmserv.club.post import OutgoingMail, new_message_id, post, post_to
from pbmserv.club.tokens import TokenClaims
from pbmserv.games import GAMES
from pbmserv.notices import Kind, Note, note
from pbmserv.store.tables import Invitation, Offer, OutboxMail, Token


def mail_for(
    context: Context,
    person: Invitation,
    notice: Note,
    kind: Kind = "info",
    expires_at: datetime | None = None,
) -> OutgoingMail:
    """A mail to someone in an offer. An answer to it is about that offer."""
    context.session.flush()
    details = {"offer": person.offer.id, "invitation": person.id, "address": person.address}
    claims = TokenClaims("invitation", details)
    return OutgoingMail(notice, kind, person.account, claims=claims, expires_at=expires_at)


def invite(context: Context, offer: Offer) -> list[str]:
    """Invite whoever has not been asked yet, at the payer's cost. Returns why any of them could not be."""
    is_first = offer.status == "proposed"
    # Some may have said yes to the organiser's own mail, and have yet to hear the terms.
    guests = [
        each
        for each in offers.guests_of(offer)
        if each.status == "unasked" or (is_first and each.status == "yes")
    ]
    if (guests or is_first) and offer.status != "started":
        offer.status, offer.asked_at = "asking", context.now
    problems = []
    with budget.action(context):
        for guest in guests:
            if problem := _invite_one(context, guest):
                guest.status = "unreachable"
                problems.append(problem)
            elif guest.status == "unasked":
                guest.status = "asked"
    return problems


def remind(context: Context, offer: Offer) -> None:
    offer.status = "reminded"
    for guest in offers.awaited(offer):
        if guest.status == "asked":
            with budget.if_room(context):
                _send(context, guest, wording.reminder(context, guest), "reminder")
                guest.status = "reminded"
    if offer.kind != "seat":
        tell(
            context,
            offers.organiser_of(offer),
            wording.progress(context, offer, "Some have not answered yet"),
        )


def last_left(context: Context, offer: Offer) -> datetime | None:
    """When the latest of its invitations reached the relay; now, if one is still waiting."""
    mails = context.session.execute(
        select(OutboxMail.reached_relay_at, OutboxMail.finished_at).where(_is_invitation_to(context, offer))
    )
    return max((reached or finished or context.now for reached, finished in mails), default=None)


def drop_unsent(context: Context, offer: Offer) -> None:
    is_waiting = (OutboxMail.status == "queued") & OutboxMail.claimed_by.is_(None)
    context.session.execute(delete(OutboxMail).where(_is_invitation_to(context, offer), is_waiting))


def _is_invitation_to(context: Context, offer: Offer) -> ColumnElement[bool]:
    """A mail's Message-ID holds its token, and that names its offer."""
    guests = [guest.account_id for guest in offers.guests_of(offer)]
    issued = select(Token).where(Token.purpose == "invitation", Token.account_id.in_(guests))
    own = [each.token for each in context.session.scalars(issued) if each.details["offer"] == offer.id]
    return (OutboxMail.kind == "invitation") & OutboxMail.message_id.in_(
        [new_message_id(context, token) for token in own]
    )


def withdraw(context: Context, guest: Invitation) -> None:
    offer = guest.offer
    if guest.status == "yes" and offer.status != "proposed":
        news = note(
            "Your invitation is withdrawn", f"{offers.organiser_of(offer).name} will play without you."
        )
        tell(context, guest, news)
    offer.invitations.remove(guest)


def tell(context: Context, member: Invitation, notice: Note) -> None:
    """Send news to someone who has agreed to hear it, if there is room."""
    with budget.if_room(context):
        post(context, mail_for(context, member, notice, "notice"))


def _invite_one(context: Context, guest: Invitation) -> str:
    account = guest.account
    assert account is not None, "a bot is not invited"
    if account.status not in ("active", "invited") or newcomers.is_banned(context, guest.address):
        return f"{guest.name} cannot play at this server."
    if account.status == "invited":
        account.created_at = context.now
    elif guest.status != "yes":
        try:
            dealing.require_willing(context, account, GAMES[guest.offer.game])
        except PlayError as error:
            return f"{guest.name} takes no new games at present." if guest.address else str(error)
    try:
        with context.attempt():
            _send(context, guest, wording.invitation(context, guest), "invitation")
    except UnwantedMailError as error:
        if error.wait:
            return (
                f"{guest.name} has had all the mail that the server sends unasked. "
                f"Add the address again in {error.wait}."
            )
        return f"{guest.name} is not playing."
    return ""


def _send(context: Context, guest: Invitation, notice: Note, kind: Kind) -> None:
    asked_at = None if guest.offer.status == "started" else guest.offer.asked_at
    closes_at = (asked_at or context.now) + wording.TIME_TO_ANSWER
    # An offer waits for its invitations, however slowly they leave.
    lasts = kind == "invitation" and (guest.offer.status != "started" or guest.offer.kind == "season")
    mail = mail_for(context, guest, notice, kind, None if lasts else closes_at)
    if guest.account and guest.account.status == "invited":
        post_to(context, guest.address, mail)
    else:
        post(context, mail)
