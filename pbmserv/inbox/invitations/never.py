"""NEVER from someone who is no member. It gets no answer, since that would be one more mail."""

import re

from sqlalchemy import select

from pbmserv.club.accounts import blocking, members
from pbmserv.club.context import Context
from pbmserv.club.invitations import offers, starting
from pbmserv.commands.prepared import PreparedMail
from pbmserv.prose.yes_or_no import sounds_automatic, yes_or_no
from pbmserv.store.tables import Invitation

_LINES_READ, _CHARACTERS_READ = 8, 300
_MAIL = r"(?:e-?mail|mail|contact|writ(?:e|ing) to|send|messag|spam|bother|invit)\w*"
_NEVER = re.compile(
    rf"""(?:^|[,.!?;:-])\W*(?:(?:please|no|just|and)\ )*(?:
        (?:(?<!\?\ )never|stop|unsubscribe(?:\ me)?|remove\ me|leave\ me\ alone|no\ more\ (?:e-?)?mails?)
        (?:\ (?:please|thanks|thank\ you))?\ *(?:$|[^\w\s?'])
        |(?:never|do\ ?n[o'’]?t(?:\ ever)?)\ {_MAIL}\ (?:me|this\ address|us)\b
        |no\ more\ (?:of\ these|invit\w+)
        |i\ (?:do\ ?n[o'’]?t|never)\ want\ (?:to\ (?:get|receive)\ )?(?:any\ more|any|these|your)
            \ (?:e-?mails?|mails?|messages|invit\w+)
        |(?:stop|quit)\ {_MAIL}
        |(?:remove|take|unsubscribe)\ (?:me|my\ (?:e-?mail\ )?address)\ (?:from|off)\b
    )""",
    re.IGNORECASE | re.VERBOSE,
)


def is_said(mail: PreparedMail) -> bool:
    """A yes beside it shows that the word meant something else: "Played before? Never. But I'm in!\""""
    own = [line[:_CHARACTERS_READ] for line in mail.typed_lines if line and not line.startswith("|")][
        :_LINES_READ
    ]
    if sounds_automatic(own) or yes_or_no(own) == "yes":
        return False
    return mail.unsubscribes or any(map(_NEVER.search, (mail.subject[:_CHARACTERS_READ], *own)))


def take(context: Context, address: str) -> None:
    """Block the mailbox, and count it as a no wherever it is awaited."""
    if blocking.members_at(context, address):
        return
    blocking.block(context, address)
    awaited = select(Invitation.offer_id).filter_by(address=address, is_organiser=False)
    for number in context.session.scalars(awaited.order_by(Invitation.offer_id)).all():
        if (offer := offers.locked(context, number)) and (guest := offers.at_address(offer, address)):
            guest.status = "no"
            starting.start_if_settled(context, offer)


def take_untagged(context: Context, mail: PreparedMail) -> None:
    """A bare From line can block only an address that the server has mailed."""
    if mail.is_proved or (mail.vouched and members.find(context, mail.sender)):
        take(context, mail.sender)
