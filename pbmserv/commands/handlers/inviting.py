"""Inviting by command, REMATCH, and a member's NEVER."""

import re
from collections.abc import Sequence

from pbmserv.club.accounts import blocking, members
from pbmserv.club.boards import bots, dealing, seating, terms
from pbmserv.club.boards.settings import SETTINGS
from pbmserv.club.context import Context, PlayError
from pbmserv.club.invitations import asking, offers, rematches, seats, starting, wording
from pbmserv.club.master import powers
from pbmserv.club.master.authority import Master
from pbmserv.club.payer import mailbox_of
from pbmserv.club.post import OutgoingMail
from pbmserv.commands.call import Call
from pbmserv.commands.declaration import command
from pbmserv.commands.request import Asker, RequestCall, Wish, request
from pbmserv.mail.addresses import read_address
from pbmserv.notices import note
from pbmserv.prose.words import listed
from pbmserv.store.tables import Invitation, Offer, Seat

_NEW_GAME = "For a new game, write to your friends with this server in Cc."


@command(
    "GAME invite PLAYER... [-option] [--setting]",
    'Invite people to a game. A player is an address, a userid or "bot". You are its master, and play '
    "too, unless you give --master=me and leave yourself out. "
    "It starts when all have answered, or after three days.",
    "boards",
    reads_body=True,
)
def invite(call: Call) -> OutgoingMail:
    context, mail = call.context, call.mail
    words, given = terms.split_terms(call["PLAYER"].split(), [*call.game.rules.options, *SETTINGS])
    offer = offers.new_offer(context, "table", call.game.name)
    organiser = add_players(call, offer, names_in(words), str(given.get("master", "")))
    offers.require_may_invite(context, organiser)
    offer.master = organiser.account
    offers.keep_mail(offer, mail.message_id, "", [] if mail.token else mail.typed_lines)
    offers.change_terms(context, offer, offer.game, given)
    dealing.require_seats(len(offers.agreed(offer)) + len(offers.awaited(offer)))
    offers.require_playable(context, offer)
    return send_or_confirm(call, offer)


def send_or_confirm(call: Call, offer: Offer) -> OutgoingMail:
    """Send the invitations if the mail is surely its organiser's, and otherwise ask him first."""
    context, mail, organiser = call.context, call.mail, offers.organiser_of(offer)
    payer, account = context.payer, organiser.account
    is_trusted = mail.vouched and context.settings.signup == "open" and account in call.senders
    if not (is_trusted or (payer and payer.account is account)):
        return asking.mail_for(
            context,
            organiser,
            wording.proposal(context, offer, "Nothing is done until you confirm that this mail was yours."),
        )
    return _go_ahead(call.context, offer)


def replace_by_address(master: Master, seat: Seat, typed: str) -> str:
    """A member takes the seat at once, as if he had been named. Anyone else is invited to it."""
    address = typed_address(typed)
    known = members.at_address(master.match.context, address)
    if len(known) > 1:
        raise PlayError(f"That address is shared by {listed(each.name for each in known)}. Name one of them.")
    return powers.replace(master, seat, known[0]) if known else seats.offer_seat(master, seat, address)


def typed_address(text: str) -> str:
    if address := read_address(text):
        return address
    raise PlayError(f'"{text[:100]}" is no mail address. Write one such as sam@example.org.')


def names_in(words: Sequence[str]) -> list[str]:
    """The players. Of `Bob Jones <bob@example.org>`, only the address is one."""
    text = re.sub(r"(?:\"[^\"<>]*\"|(?:[A-Z][^\s@<>,;]* )+) ?(?=<[^<>]*@)", "", " ".join(words))
    names = (
        name for name in re.split(r"[\s,;]+", text.lower()) if name not in ("", "&", "and", "vs", "with")
    )
    return [typed_address(name) if "@" in name[1:] else name.strip("@.") for name in names]


def add_players(call: Call, offer: Offer, names: Sequence[str], master: str) -> Invitation:
    """Add the players in the order named, and return the organiser. If he is not named, he comes first."""
    context, mail = call.context, call.mail
    own = {"me", mail.sender, *(account.name for account in call.senders)}
    own |= {address for account in call.senders for address in account.confirmed_addresses}
    place = next((index for index, name in enumerate(names) if name in own), None)
    account = next((each for each in call.senders if each.name in names), None)
    organiser = None
    for index, name in enumerate(["me", *names] if place is None else names):
        if index == (place or 0):
            organiser = offers.add_address(context, offer, mail.sender, mail.sender_name, account)
        elif bot := bots.bot_named(name):
            offers.add_bot(offer, bot)
        elif name not in own - {each.name for each in call.senders}:
            offers.add_named(context, offer, name)
    assert organiser is not None
    offers.make_organiser(organiser, plays=place is not None or master not in own)
    return organiser


def _go_ahead(context: Context, offer: Offer) -> OutgoingMail:
    problems = asking.invite(context, offer)
    match = starting.start_if_settled(context, offer, tells_organiser=False)
    return asking.mail_for(
        context, offers.organiser_of(offer), wording.gone_ahead(context, offer, match, problems)
    )


_ADDRESS = r"[^\s,@]+@[^\s,@]+"
_SOMEONE = (
    r"(?:my|our|an?|another|one more) (?:\w+ )?(?:friend|mate|brother|sister|son|daughter|wife|husband"
    r"|partner|mum|mom|dad|cousin|colleague|player|person)s?|some(?:one|body)(?: else)?"
    r"|more (?:people|players)"
)


@request(
    "INVITE sam@example.org",
    "For the master: ask one more to a game that began by invitation, in turn 1 or while a seat is vacant.",
    rf"(?:add|invite|include)(?: [^\W\d]+,?){{0,5}}?:? (?P<who>{_ADDRESS}(?:,? (?:and )?{_ADDRESS}){{0,11}})"
    r"(?: to (?:the|this) game| as well)?",
    rf"(?:add|invite|bring in) (?:{_SOMEONE})(?: to (?:the|this) game| as well)?",
    rf"can (?:{_SOMEONE}) (?:still )?(?:join|play)(?: in| us)?",
    applies=lambda asker, wish: asker.match is not None and asker.match.board.status in ("active", "paused"),
    takes_questions=True,
    follows_orders=True,
)
def invite_late(call: RequestCall) -> str:
    context, match = call.asker.context, call.asker.match
    assert match is not None
    offer = offers.started_at(context, match.board.id)
    if not call.asker.is_master:
        way = 'To ask, write below "PRESS master".' if match.board.master else "This board has none."
        raise PlayError(f"Only a game master can bring in a player. {way} {_NEW_GAME}")
    if offer is None or not seating.has_room(match):
        raise PlayError(
            'This game has no room for one more. To hand a seat over, write "replace", its player, and the '
            f"newcomer's address. {_NEW_GAME}"
        )
    if not call.wish["who"]:
        raise PlayError('There is still room. Answer with the address, as in "invite sam@example.org".')
    offers.require_may_invite(context, offers.organiser_of(offer))
    addresses = map(typed_address, re.findall(_ADDRESS, call.wish["who"]))
    guests = list(dict.fromkeys(offers.add_address(context, offer, address) for address in addresses))
    new = [guest for guest in guests if guest.status in ("unasked", "unreachable")]
    for guest in new:
        guest.status = "unasked"
    told = asking.invite(context, offer)
    for guest in guests:
        if guest.status != "unreachable":
            state = "is invited" if guest in new else "has had an invitation already"
            told.append(f"{guest.name} {state}.")
    if dealing.can_deal_in(match):
        told.append(
            "A yes to the invitation before turn 1 runs gets a seat, by a new deal. PAUSE waits for it."
        )
    return " ".join(told)


def _is_for_rematch(asker: Asker, wish: Wish) -> bool:
    """In a running game only the keyword is one, so that a promise of revenge holds up no orders."""
    board = asker.match.board if asker.match else None
    means_the_season = board and board.arranged_by == "season" and wish["later"]
    return wish.is_keyword or bool(board and board.status == "over" and not means_the_season)


DO_IT_AGAIN = (
    r"(?:let's |(?:who )?wants? to |wanna |we should )?"
    r"(?:play|go|do (?:it|that|this|the same(?: thing)?)) again"
    r"|(?:the )?same again"
)
LATER = r"next \w+|in (?:the )?\w+|some ?time|one day"
_AGAIN = (
    r"(?:re-?match|another (?:game|one|round|go)|one more(?: game| round| time)?|revenge|round (?:2|two))"
)


@request(
    "REMATCH",
    "Invite the table of a finished game to another, on the same terms.",
    r"(?:(?:who(?:'s| is| wants)?|any(?:one|body)|I'm|(?:are )?you(?: all)?) (?:up for |for |want |fancy )?"
    r"|(?:I|we) (?:want|demand|need|call for) |I'd (?:like|love) |(?:how|what) about |fancy "
    r"|up for |time for "
    rf"|want |(?:let's |we should )?(?:have|play|do|start) )?(?:an? |my )?{_AGAIN}(?: any(?:one|body)"
    r"| now| soon)?",
    rf"(?:{DO_IT_AGAIN})(?: (?P<later>{LATER}))?",
    r"again|run it back|best (?:of|out of) (?:three|3)",
    applies=_is_for_rematch,
    takes_questions=True,
)
def rematch(call: RequestCall) -> str | OutgoingMail:
    context, account, match = call.asker.context, call.asker.account, call.asker.match
    if match is None or match.board.status != "over" or match.board.state is None:
        raise PlayError("REMATCH goes in an answer to the last report of a game that is over.")
    if call.wish["later"]:
        when = "When the time comes, answer this mail with the word REMATCH, and the same table is invited."
        return call.asker.answer_with(note("Nobody is invited yet", when))
    offer = rematches.standing_offer(match)
    if offer is None:
        return _go_ahead(context, rematches.new_offer(match, account))
    own = next((each for each in offer.invitations if each.account is account), None)
    if own is None or offer.status == "started":
        has_begun = offer.status == "started"
        return (
            f"The rematch has begun, at board {offer.started_board_id}."
            if has_begun
            else "A rematch has been asked for already."
        )
    # His own wish for one is his yes to another's.
    own.status = own.status if own.is_organiser else "yes"
    started = starting.start_if_settled(context, offer)
    news = wording.begun(started) if started else wording.seat_kept(context, offer)
    return asking.mail_for(context, own, note("You are in the rematch", news))


@request(
    "NEVER",
    "Stop all mail to your mailbox for good. If your account has no other address, it is closed.",
    r"never",
    r"never (?:e-?mail|mail|write to|contact) me again",
    applies=lambda asker, wish: wish.text.lower() != "never" or wish.is_keyword or not asker.match,
    takes_questions=True,
)
def never(call: RequestCall) -> str | OutgoingMail:
    context, address = call.asker.context, call.asker.mail.sender
    sharing, mailbox = blocking.members_at(context, address), mailbox_of(address)
    closing = [each for each in sharing if {mailbox} == set(map(mailbox_of, each.confirmed_addresses))]
    if not call.is_confirmed:
        lost = f"That closes the account of {listed(each.name for each in closing)}, and gives up every seat."
        return call.question(
            "No more mail, for good?",
            f"The server would never again write to {address}, nor answer it.",
            *[lost] * bool(closing),
        )
    for account in sharing:
        if account in closing:
            seating.leave_all(context, account)
            members.close(context, account)
        account.addresses = [row for row in account.addresses if mailbox_of(row.address) != mailbox]
    blocking.block(context, address)
    return OutgoingMail(note("Goodbye", "This is the last mail that the server sends you."))
