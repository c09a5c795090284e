"""Ann and her friends, who have never written to the server before."""

from sqlalchemy import select

from pbmserv.club.boards.match import find_match
from pbmserv.store.tables import Account
from tests.harness import ADDRESS, address_of, write_mail

THREAD = "<anyone-for-risk@example.org>"
WORDS = "Hi all,\n\nFancy conquering the world this winter?\n\nAnn"


def named(*users):
    return ", ".join(user if "@" in user else f"{user.title()} Lee <{address_of(user)}>" for user in users)


def write_offer(*users, subject="Anyone for Risk?", body=WORDS, date=None, headers=None):
    usual = {"From": named("ann"), "Cc": ADDRESS, "Message-ID": THREAD}
    return write_mail("ann", subject, body, named(*users), date, usual | (headers or {}))


def kinds(mails):
    return sorted((mail.to.partition("@")[0], mail.kind) for mail in mails)


class Friends:
    def __init__(self, site):
        self.site = site

    def offer(self, *users, **more):
        return self.site.answer_to(write_offer(*users, date=self.site.now, **more))

    def invite(self, *users, saying="yes"):
        """Returns the answer to Ann's yes."""
        return self.site.reply(self.offer(*users), saying)

    def say(self, user, words, **more):
        """An answer to his invitation."""
        return self.site.reply(self.site.latest(user, "invitation"), words, **more)

    def reply_all(self, user, words, **headers):
        """Returns all that the server sent."""
        usual = {"From": named(user), "Cc": ADDRESS, "In-Reply-To": THREAD}
        body = f"{words}\n\nOn Monday, Ann Lee wrote:\n> Fancy conquering the world this winter?"
        to = named("bob" if user == "ann" else "ann")
        return self.site.deliver(
            write_mail(user, "Re: Anyone for Risk?", body, to, self.site.now, usual | headers)
        )

    def seats(self, board=1):
        """In seat order; None if there is no such board."""
        with self.site.server.reading() as context:
            match = find_match(context, board, lock=False)
            return match and [seat.name for seat in match.board.seats]

    def accounts(self):
        with self.site.server.reading() as context:
            return {each.name: each.status for each in context.session.scalars(select(Account)).unique()}

    def sent_to(self, user):
        return [mail.kind for mail in self.site.sent if mail.to == address_of(user)]
