"""An organiser's answers: his yes, his changes, START and CANCEL."""

from dataclasses import replace

from pbmserv.club import budget
from pbmserv.club.accounts import members
from pbmserv.club.boards import dealing
from pbmserv.club.boards.bots import EASY_BOT
from pbmserv.club.context import Context, PlayError
from pbmserv.club.invitations import asking, offers, starting, wording
from pbmserv.club.post import OutgoingMail
from pbmserv.commands.prepared import PreparedMail
from pbmserv.engine.notation.cleaning import shortened
from pbmserv.engine.options import OptionValue
from pbmserv.engine.teams import TEAMS
from pbmserv.inbox.invitations import naming, openings, players
from pbmserv.inbox.invitations.answer import Answer
from pbmserv.inbox.invitations.changes import read_changes
from pbmserv.inbox.invitations.phrases import Changes
from pbmserv.mail.incoming.incoming_mail import NamedAddress
from pbmserv.notices import Kind, note
from pbmserv.prose.document import Block, Callout, Verbatim
from pbmserv.prose.yes_or_no import asks_for_a_seat, is_plain_yes, yes_or_no
from pbmserv.store import allowances
from pbmserv.store.allowances import WEEK, Cap
from pbmserv.store.tables import Invitation, Offer

_MOST_UNREAD_SHOWN = 5
_MOST_UNINVITED = 3


def take(answer: Answer) -> OutgoingMail | None:
    offer = answer.offer
    if offer.status == "started":
        return players.after_the_start(answer, answer.started_match())
    if answer.is_to_all and not _says_start_to_all(answer):
        return _about_new_readers(answer)
    if offer.status == "cancelled":
        raise PlayError("That offer is over, so nothing was done. A new mail makes a new one.")
    if offer.kind == "seat":
        raise PlayError("The seat waits for its invitation to be answered, so nothing was done.")
    if answer.is_from_elsewhere and offer.status != "proposed":
        raise PlayError(
            "This answer counts only from the address that the mail was sent to. Send it from there."
        )
    if not answer.is_believed:
        return _show(
            answer,
            "The server could not be sure that your mail was yours. Say it again in answer to this one.",
        )
    names = naming.guest_names(offer)
    changes = read_changes(
        answer.lines,
        list(names),
        lambda name: _is_member(answer, name),
        answer.person.name,
        offer.kind == "season",
        naming.map_names(answer.context),
    )
    try:
        with budget.action(answer.context):
            return _with_passed_over(_carry_out(answer, changes, names), changes)
    except PlayError as error:
        return _show(answer, Callout(f"{error} Nothing was changed.", alarm=True), kind="error")


def tell_of_uninvited_yes(context: Context, mail: PreparedMail, offer: Offer) -> None:
    """A friend may answer all from another address than the one that was invited."""
    if offer.status not in offers.ASKING or not asks_for_a_seat(mail.typed_lines):
        return
    caps = [
        Cap(f"reader {offer.id} {mail.sender}", 1, WEEK),
        Cap(f"uninvited {offer.id}", _MOST_UNINVITED, WEEK),
    ]
    if allowances.take(context.session, caps, context.now):
        told = "A yes to all came from an address that is not in the offer. To invite it, answer with this:"
        news = wording.progress(
            context, offer, "Someone else said yes", told, Verbatim([f"add {mail.sender}"])
        )
        asking.tell(context, offers.organiser_of(offer), news)


def _says_start_to_all(answer: Answer) -> bool:
    """Only in capitals, since he may well be asking his friends whether to."""
    return answer.offer.status in offers.ASKING and "START" in (line.strip(" .!") for line in answer.lines)


def _about_new_readers(answer: Answer) -> OutgoingMail | None:
    """Tell him, once for each, that people whom he has brought into the thread are not invited yet."""
    context, offer = answer.context, answer.offer
    if offer.status not in offers.OPEN:
        return None
    new = [
        other.address
        for other in _strangers_in_copy(answer)[: offers.MOST_INVITED]
        if allowances.take(context.session, [Cap(f"reader {offer.id} {other.address}", 1, WEEK)], context.now)
    ]
    told = "Your last mail went to someone who is not in the offer. To invite them too, answer with this:"
    return _show(answer, told, Verbatim([f"add {address}" for address in new])) if new else None


def _strangers_in_copy(answer: Answer) -> list[NamedAddress]:
    others = (each for each in answer.mail.others if openings.is_a_persons(each.address))
    return [each for each in others if not offers.at_address(answer.offer, each.address)]


def _carry_out(answer: Answer, changes: Changes, names: dict[str, Invitation]) -> OutgoingMail:
    offer, said = answer.offer, yes_or_no(changes.rest)
    is_proposed = offer.status == "proposed"
    if changes.wish == "cancel" or (
        is_proposed and said == "no" and not (changes.alters_offer or changes.unread)
    ):
        starting.cancel(answer.context, offer)
        return answer.reply(
            note("There will be no game", "Nothing more will be sent. A new mail starts afresh.")
        )
    adds_unseen = _apply(answer, changes, names)
    unread = _unread(changes)
    if not is_proposed:
        return _go_on(answer, changes, unread)
    # A signature can look like a change, and must not keep him from ever saying yes.
    insists = answer.person.was_asked_again and is_plain_yes(list(filter(str.strip, answer.lines))[:1])
    if (said == "yes" or changes.wish == "start") and (insists or not unread) and not adds_unseen:
        return _go_ahead(answer, unread)
    if changes.alters_offer or adds_unseen or changes.wish:
        news: list[str | Block] = ["Here is the offer as it now stands.", *unread]
    else:
        news = unread or ["The server could not tell whether that was a yes."]
    answer.person.was_asked_again |= bool(unread)
    return _show(
        answer, *news, kind="info" if changes.alters_offer or adds_unseen or changes.wish else "error"
    )


def _go_ahead(answer: Answer, unread: list[str | Block]) -> OutgoingMail:
    context, offer = answer.context, answer.offer
    offers.require_may_invite(context, answer.person)
    is_new = answer.person.account is not None and answer.person.account.status == "invited"
    answer.admit()
    problems = asking.invite(context, offer)
    match = starting.start_if_settled(context, offer, tells_organiser=False)
    return answer.reply(
        wording.gone_ahead(context, offer, match, problems, *unread, *players.about_account(answer, is_new))
    )


def _go_on(answer: Answer, changes: Changes, unread: list[str | Block]) -> OutgoingMail:
    """Act on an answer that comes after the invitations have left."""
    context, offer = answer.context, answer.offer
    problems = asking.invite(context, offer)
    match = None
    if changes.wish == "start" and not unread:
        match = starting.start(context, offer)
    elif changes.alters_offer:
        match = starting.start_if_settled(context, offer, tells_organiser=False)
    if match or problems:
        return answer.reply(wording.gone_ahead(context, offer, match, problems, *unread))
    if changes.alters_offer:
        return _show(answer, "Your changes are made.", *unread)
    if changes.wish or yes_or_no(changes.rest) == "yes":
        return _show(answer, *unread)
    return _show(answer, *unread or ["Your mail changed nothing. This is how things stand."], kind="error")


def _apply(answer: Answer, changes: Changes, names: dict[str, Invitation]) -> bool:
    """Make his changes. True if they add someone whose address he did not type, and may not have meant."""
    context, offer, organiser = answer.context, answer.offer, answer.person
    copied = [] if answer.is_to_all else _strangers_in_copy(answer)
    if changes.added or changes.reserves or copied:
        offers.require_may_invite(context, organiser)
        offers.open_to_friends(offer)
    for dropped in {names[name] for name in changes.dropped}:
        asking.withdraw(context, dropped)
    for name in changes.added:
        added = offers.add_named(context, offer, name)
        if added.status == "unreachable":
            added.status = "unasked"
    for name in changes.reserves:
        offers.add_reserve(context, offer, name)
    for other in copied:
        offers.add_address(context, offer, other.address, other.name)
    if changes.plays is not None:
        offers.make_organiser(organiser, changes.plays)
    if changes.is_master or changes.plays is False:
        offer.master = offer.master if offer.master and not changes.is_master else organiser.account
    bots = len(offers.bots_of(offer))
    if changes.fills_table:
        bots += dealing.MOST_SEATS - offers.seats_hoped_for(offer)
    bots = (bots if changes.bots is None else changes.bots) + changes.more_bots
    offers.set_bots(offer, bots)
    offers.set_bots(offer, bots + changes.more_easy_bots, EASY_BOT)
    if changes.line_up:
        naming.line_up(offer, changes.line_up)
    offers.change_terms(context, offer, changes.game or offer.game, changes.terms | _teams(offer, changes))
    if changes.alters_offer:
        offers.require_playable(context, offer)
    return bool(copied) or any("@" not in name for name in changes.added)


def _teams(offer: Offer, changes: Changes) -> dict[str, OptionValue]:
    """The number of teams, where he has named their size."""
    if not (size := changes.team_size):
        return {}
    seats = offers.seats_hoped_for(offer)
    if seats % size or seats == size:
        raise PlayError(f"The table would have {seats} players, who cannot play in teams of {size}.")
    return {TEAMS.name: str(seats // size)}


def _show(answer: Answer, *news: str | Block, kind: Kind = "info") -> OutgoingMail:
    context, offer = answer.context, answer.offer
    if offer.status == "proposed":
        return answer.reply(wording.proposal(context, offer, *news), kind)
    return answer.reply(wording.progress(context, offer, "Who has answered", *news), kind)


def _with_passed_over(mail: OutgoingMail, changes: Changes) -> OutgoingMail:
    if not changes.passed_over:
        return mail
    words = shortened(", ".join(changes.passed_over))
    return replace(mail, postscript=f'These words were taken for talk, and changed nothing: "{words}".')


def _unread(changes: Changes) -> list[str | Block]:
    clauses = [shortened(clause) for clause in changes.unread[:_MOST_UNREAD_SHOWN]]
    return (
        [Callout("This was not understood, so it changed nothing:", alarm=True), Verbatim(clauses)]
        if clauses
        else []
    )


def _is_member(answer: Answer, name: str) -> bool:
    account = members.find(answer.context, name)
    return account is not None and account.status == "active"
