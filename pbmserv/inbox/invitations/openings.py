"""A first mail in plain words: an offer to those in its To and Cc, or a stranger's greeting."""

import re
from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import select

from pbmserv.club.context import Context, PlayError
from pbmserv.club.invitations import asking, newcomers, offers, wording
from pbmserv.club.post import OutgoingMail
from pbmserv.commands.handlers.organising import WANTS_A_SEASON, how_to_start_a_season
from pbmserv.commands.prepared import PreparedMail
from pbmserv.engine.notation.reading import read_orders
from pbmserv.engine.teams import TEAMS
from pbmserv.games import GAMES, MAIN_GAME
from pbmserv.inbox.invitations import naming
from pbmserv.inbox.invitations.changes import terms_mentioned
from pbmserv.notices import note
from pbmserv.prose.words import listed
from pbmserv.prose.yes_or_no import sounds_automatic
from pbmserv.store.tables import Invitation, Offer

_ORDERS_NOT_TAKEN = (
    "Your mail seems to hold orders, which were not taken: no player has this address. If you are in a game, "
    "use Reply on its latest report."
)
_ONE_GAME_ONLY = (
    'This offer is for one game. For a tournament of several rounds, mail "help seasons" instead.'
)
_NOT_A_PERSON = re.compile(
    r"^(?:no[-_.]?reply|do[-_.]?not[-_.]?reply|mailer-daemon|postmaster|listserv|majordomo|owner-.*)@"
    r"|-(?:request|owner|bounces|list|l)@|@(?:lists?\.|(?:.*\.)?(?:googlegroups\.com|groups\.io"
    r"|freelists\.org)$)"
)


def offer_game(context: Context, mail: PreparedMail) -> OutgoingMail | None:
    """Ask the sender whether to invite the others. Nobody else is mailed."""
    if sounds_automatic(mail.typed_lines):
        return None
    try:
        with context.attempt():
            return _propose(context, mail)
    except PlayError as error:
        # Kept, so that his friends' answers to all are known for what they are.
        refused = offers.new_offer(context, "table")
        refused.status, refused.message_id = "cancelled", mail.message_id
        return OutgoingMail(note("No game was started", str(error), "Nobody else has been mailed."), "error")


def welcome(context: Context, mail: PreparedMail, *opening: str, subject: str = "") -> OutgoingMail:
    """Offer a stranger a first game."""
    require_welcome(context, mail)
    if not opening and _wants_a_season(mail):
        return unasked(OutgoingMail(how_to_start_a_season(context, mail)))
    if read_orders(mail.lines, GAMES[MAIN_GAME].notation, {}).script.lines:
        opening = (*opening, _ORDERS_NOT_TAKEN)
    query = select(Invitation).join(Offer).where(Offer.kind == "first game", Offer.status == "proposed")
    earlier = context.session.scalar(query.where(Invitation.address == mail.sender).limit(1))
    offer = earlier.offer if earlier else offers.first_game(context, mail.sender, mail.sender_name)
    offer.created_at = newcomers.invited_account(context, mail.sender).created_at
    words = wording.welcome(context, offer, *opening, subject=subject)
    return unasked(asking.mail_for(context, offers.organiser_of(offer), words))


def require_welcome(context: Context, mail: PreparedMail) -> None:
    if context.settings.signup == "closed" or newcomers.is_banned(context, mail.sender):
        raise PlayError('This server takes no new players at present. Ask its organiser, or mail "help".')


def unasked(mail: OutgoingMail) -> OutgoingMail:
    return replace(mail, is_unasked=True)


def _wants_a_season(mail: PreparedMail) -> bool:
    return re.search(WANTS_A_SEASON, " ".join([mail.subject, *mail.typed_lines]), re.IGNORECASE) is not None


def is_a_persons(address: str) -> bool:
    return not _NOT_A_PERSON.search(address)


def _propose(context: Context, mail: PreparedMail) -> OutgoingMail:
    offer = offers.new_offer(context, "table")
    organiser = offers.add_address(context, offer, mail.sender, mail.sender_name)
    offers.make_organiser(organiser)
    offer.master = organiser.account
    offers.require_may_invite(context, organiser)
    offers.keep_mail(offer, mail.message_id, mail.subject, mail.typed_lines)
    lists = [each.address for each in mail.others if not is_a_persons(each.address)]
    for other in mail.others:
        if other.address not in lists:
            offers.add_address(context, offer, other.address, other.name)
    if not offers.guests_of(offer):
        raise PlayError(
            "To start a game, put each friend's own address in To or Cc. A list cannot be invited."
        )
    problems = _take_terms_mentioned(context, offer, [mail.subject, *mail.typed_lines])
    left_out = f"{listed(lists[:3])} is left out, since only people can be invited, and no list."
    problems += [_ONE_GAME_ONLY] * _wants_a_season(mail)
    return asking.mail_for(
        context, organiser, wording.proposal(context, offer, *[left_out] * bool(lists), *problems)
    )


def _take_terms_mentioned(context: Context, offer: Offer, lines: Sequence[str]) -> list[str]:
    """They were written for his friends, so one that fails is no error. Returns why each did."""
    mentioned = terms_mentioned(lines, list(naming.guest_names(offer)), naming.maps_mentioned(context, lines))
    game, problems = mentioned.game or offer.game, []
    offers.change_terms(context, offer, game, {})
    for name, value in mentioned.terms.items():
        try:
            with context.attempt():
                offers.change_terms(context, offer, game, {name: value})
                if name == TEAMS.name and mentioned.line_up:
                    naming.line_up(offer, mentioned.line_up)
                offers.try_out(context, offer)
        except PlayError as error:
            problems.append(f"What your mail says of the {name} is not in the terms below. {error}")
    return problems
