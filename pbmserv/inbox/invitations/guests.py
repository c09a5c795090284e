"""A guest's answer to an invitation, or to all who got the organiser's mail."""

from pbmserv.club.accounts import members
from pbmserv.club.boards import seating
from pbmserv.club.context import PlayError
from pbmserv.club.invitations import asking, offers, seats, starting, wording
from pbmserv.club.post import OutgoingMail
from pbmserv.inbox.invitations import entrants, openings, players
from pbmserv.inbox.invitations.answer import Answer
from pbmserv.notices import note
from pbmserv.prose.words import listed
from pbmserv.prose.yes_or_no import asks_for_a_seat, yes_or_no

# Among friends, a longer mail with "can't" in it is seldom a no.
_MOST_WORDS_OF_A_NO_TO_ALL = 12
_UNCLEAR = "The server could not tell from your answer whether you want to play."
_UNPROVED = "You seem to have said yes, but the server could not be sure that the mail was yours."
_AFTER_A_NO = "You had said no, but your mail to the others reads as a yes."


def take(answer: Answer) -> OutgoingMail | None:
    guest, offer, said = answer.person, answer.offer, yes_or_no(answer.lines)
    if answer.is_to_all and not _counts_among_friends(answer, said):
        return None
    if offer.status == "cancelled":
        over = "That invitation has run out." if offer.kind == "seat" else "That game was called off."
        return None if answer.is_to_all else answer.reply(note("There is no game", over), "error")
    if offer.status == "started" and guest.status == "yes" and not offer.season:
        return players.after_the_start(answer, answer.started_match())
    if said == "unclear":
        return _how_it_stands(answer) if guest.status in ("yes", "no") else _ask_again(answer, _UNCLEAR)
    if not answer.is_believed:
        return _ask_to_confirm(answer, _UNPROVED) if said == "yes" else None
    if answer.is_to_all and guest.status == "no" and offer.status != "proposed":
        return _ask_to_confirm(answer, _AFTER_A_NO)
    with answer.context.attempt():
        _note_who_answers(answer)
        if said == "no":
            return _no(answer)
        return _late_yes(answer) if offer.status == "started" else _yes(answer)


def _counts_among_friends(answer: Answer, said: str) -> bool:
    """Only a first answer does, since later talk is full of yeses and noes about other things."""
    if answer.person.status == "no":
        return asks_for_a_seat(answer.lines)
    if answer.person not in offers.awaited(answer.offer) and answer.person.status != "unreachable":
        return False
    opening = next(filter(str.strip, answer.lines), "")
    return said == "yes" or (said == "no" and len(opening.split()) <= _MOST_WORDS_OF_A_NO_TO_ALL)


def _ask_again(answer: Answer, cause: str) -> OutgoingMail | None:
    guest = answer.person
    if guest.was_asked_again or _is_over(answer):
        return None
    guest.was_asked_again = True
    return answer.reply(wording.question(answer.context, guest, cause))


def _ask_to_confirm(answer: Answer, cause: str) -> OutgoingMail | None:
    """Keep a yes that cannot count yet, so that the organiser sees it, and ask about it once."""
    guest = answer.person
    if guest.has_unproved_yes or guest.status == "yes" or _is_over(answer):
        return None
    guest.has_unproved_yes = True
    if answer.offer.status == "proposed":
        # The invitation that follows the organiser's yes is the question.
        return None
    return answer.reply(wording.question(answer.context, guest, cause))


def _is_over(answer: Answer) -> bool:
    offer = answer.offer
    if offer.status != "started":
        return False
    return offer.kind in ("seat", "season") or answer.started_match().board.status == "over"


def _how_it_stands(answer: Answer) -> OutgoingMail | None:
    """One who is in, and asks something, is told what is known. His thanks need no answer."""
    offer, asks = answer.offer, any("?" in line for line in answer.lines)
    if not (asks and answer.person.status == "yes" and offer.status in offers.ASKING):
        return None
    players = f"In so far: {listed(each.name for each in offers.agreed(offer))}."
    advice = f"For anything else, write to {offers.organiser_of(offer).name}, or answer with HELP."
    return answer.reply(note("You are in", players, wording.seat_kept(answer.context, offer), advice))


def _note_who_answers(answer: Answer) -> None:
    """A member who was invited at another address plays as himself. No member answers for another."""
    guest, mail = answer.person, answer.mail
    others = members.at_address(answer.context, mail.sender) if answer.is_from_elsewhere else []
    if others and not (mail.vouched and guest.account and guest.account.status == "invited"):
        raise PlayError("That invitation was for someone else. Ask its organiser to add your own address.")
    if others:
        guest.account, guest.address = others[0], mail.sender


def _no(answer: Answer) -> OutgoingMail | None:
    context, guest, offer = answer.context, answer.person, answer.offer
    organiser, is_news, guest.status = offers.organiser_of(offer), guest.status != "no", "no"
    guest.has_unproved_yes = False
    if offer.kind == "seat" and offer.status in offers.ASKING:
        offer.status = "cancelled"
        asking.tell(context, organiser, note("The seat was not taken", f"{guest.name} has said no."))
    elif is_news and offer.status in offers.ASKING:
        if offers.awaited(offer) and offer.status != "overdue" and not offer.season:
            asking.tell(context, organiser, wording.progress(context, offer, f"{guest.name} will not play"))
        starting.start_if_settled(context, offer)
    if answer.is_to_all or not is_news:
        return None
    regret = " If you change your mind before it starts, answer this mail with yes."
    text = "Thank you for answering. You will hear no more of this game."
    return answer.reply(note("You will not play", text + regret * (offer.status in offers.OPEN)))


def _yes(answer: Answer) -> OutgoingMail | None:
    context, guest, offer = answer.context, answer.person, answer.offer
    is_new = guest.account is not None and guest.account.status == "invited"
    account = answer.admit()
    guest.status = "yes"
    if offer.status == "proposed":
        return None
    match = (
        seats.take_seat(context, offer, account)
        if offer.kind == "seat"
        else starting.start_if_settled(context, offer)
    )
    news = wording.seat_kept(context, offer, guest.part == "reserve")
    if match and guest.part != "reserve":
        news = wording.begun(match)
    return answer.reply(note("You are in", news, *players.about_account(answer, is_new)))


def _late_yes(answer: Answer) -> OutgoingMail:
    context, guest, offer = answer.context, answer.person, answer.offer
    if offer.season:
        return entrants.late_yes(answer, offer.season)
    match = answer.started_match()
    if seating.has_room(match):
        is_new = guest.account is not None and guest.account.status == "invited"
        news = seating.join_late(match, answer.admit())
        guest.status = "yes"
        return answer.reply(note("You are in", news, *players.about_account(answer, is_new)))
    organiser = offers.organiser_of(offer)
    if guest.status != "no":
        news = f"{guest.name} said yes after {match.title} had begun, and so has no seat."
        if guest.address and match.board.master is organiser.account and match.board.status != "over":
            news += f' To hand one over, answer a report with "replace", its player, and {guest.address}.'
        asking.tell(context, organiser, note(f"{guest.name} answered too late", news))
    guest.status = "no"
    sorry = f"Sorry, {organiser.name}'s game has begun without you, and has no free seat."
    if match.board.status != "over":
        sorry += " If a player leaves, another yes to your invitation gets you his seat."
    subject = "The game has begun without you"
    if context.settings.signup == "closed" or members.at_address(context, answer.mail.sender):
        return answer.reply(note(subject, sorry))
    return openings.welcome(context, answer.mail, sorry, subject=subject)
