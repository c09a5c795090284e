"""A mail from someone who has a part in an offer."""

from dataclasses import dataclass

from pbmserv.club.accounts import addresses, members
from pbmserv.club.boards.match import Match, find_match
from pbmserv.club.context import Context
from pbmserv.club.invitations import asking, newcomers, offers
from pbmserv.club.payer import Payer
from pbmserv.club.post import OutgoingMail
from pbmserv.commands.prepared import PreparedMail
from pbmserv.notices import Kind, Note
from pbmserv.store.tables import Account, Invitation, Offer


@dataclass(frozen=True)
class Answer:
    context: Context
    mail: PreparedMail
    person: Invitation
    # It has his token, or its sender can be believed without one.
    is_believed: bool
    # It is a Reply All, and so mostly talk among friends.
    is_to_all: bool = False

    @property
    def offer(self) -> Offer:
        return self.person.offer

    @property
    def lines(self) -> list[str]:
        """His words. Those of a new mail may all be in its subject, but a Reply All's is the organiser's."""
        is_new = self.mail.subject and not (self.mail.references or self.is_to_all)
        return [self.mail.subject, *self.mail.typed_lines] if is_new else self.mail.typed_lines

    @property
    def is_from_elsewhere(self) -> bool:
        """Whether it comes from an alias, or from someone to whom our mail was passed on."""
        is_own = self.mail.sender in offers.addresses_of(self.person)
        return not is_own and offers.at_address(self.offer, self.mail.sender) is not self.person

    def started_match(self) -> Match:
        match = find_match(self.context, self.offer.started_board_id or self.offer.board_id or 0)
        assert match is not None, "an offer goes when its board does"
        return match

    def reply(self, notice: Note, kind: Kind = "info") -> OutgoingMail:
        return asking.mail_for(self.context, self.person, notice, kind)

    def admit(self) -> Account:
        """Make a member of him if he is none yet, and charge what follows to him."""
        context, mail, person = self.context, self.mail, self.person
        is_new = person.account is not None and person.account.status == "invited"
        if is_new and not self.is_from_elsewhere:
            # As he spells it himself, since his orders will come from there.
            person.address = mail.sender
        account = newcomers.admit(context, person, mail.sender_name)
        if is_new and self.is_from_elsewhere:
            # It stays unconfirmed, since the invitation may have been passed on to someone else.
            addresses.add(context, account, mail.sender)
        members.note_offset(account, mail.utc_offset)
        if mail.token or mail.is_proved:
            context.payer = Payer(account.confirmed_addresses[0], "proved", True, account)
        return account
