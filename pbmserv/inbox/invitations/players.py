"""What guests and organisers alike are told once they are in."""

from pbmserv.club.boards.announcements import report_for, seat_mail
from pbmserv.club.boards.match import Match
from pbmserv.club.post import OutgoingMail
from pbmserv.commands import ordering
from pbmserv.inbox.invitations.answer import Answer
from pbmserv.inbox.wishes import find_wishes
from pbmserv.notices import note
from pbmserv.prose.document import Callout
from pbmserv.prose.yes_or_no import yes_or_no


def about_account(answer: Answer, is_new: bool) -> list[str]:
    account, sender = answer.person.account, answer.mail.sender
    assert account is not None, "a bot sends no mail"
    if not is_new:
        return []
    # The answer to his NAME says what he is called.
    if find_wishes(answer.mail.lines, lambda wish: wish.keyword == "NAME").found:
        told = ["You need no password."]
    else:
        renaming = "To change that name, answer with NAME and a new one."
        told = [f"You play as {account.name}, and need no password. {renaming}"]
    if sender not in account.confirmed_addresses:
        told.append(
            f"Your mail will go to {answer.person.address}, which was invited. The first time that you "
            f"answer a report from {sender}, you will be asked whether that address is yours too."
        )
    return told


def after_the_start(answer: Answer, match: Match) -> OutgoingMail | None:
    """Answer a player who still writes to a mail about the offer. In the first turn his orders count."""
    mail, account = answer.mail, answer.person.account
    seat = match.seat_of(account) if account else None
    if answer.is_to_all:
        return None
    if not (seat and seat.person and match.board.status != "over"):
        return answer.reply(
            note("The game has begun", f"That offer became {match.title}, so nothing was done."), "error"
        )
    if match.read(mail.lines).holds_play:
        if match.board.opening == 1 and mail.vouched and mail.sender in seat.person.confirmed_addresses:
            return ordering.take_orders(match, seat, mail, None)
        alarm = Callout(
            "Your mail answered no report, so nothing in it was done. Answer this one.", alarm=True
        )
        return seat_mail(match, seat, report_for(match, seat, [alarm]), "error")
    told = f"You play {seat.colour} at {match.title}, which has begun, so its players and terms now stand."
    leaving = 'To leave it, answer this mail with "I resign".'
    advice = (
        leaving if yes_or_no(answer.lines) == "no" else "To play, answer its latest report with your orders."
    )
    return seat_mail(match, seat, note("The game has begun", told, advice), "info")
