"""Decides whether a mail may be about an offer. Only one that may loads what deals with offers."""

from collections.abc import Callable
from functools import partial

from pbmserv.club.context import Context
from pbmserv.club.post import OutgoingMail
from pbmserv.commands.prepared import PreparedMail
from pbmserv.store.tables import Token


def responder_for(
    context: Context, mail: PreparedMail, token: Token | None
) -> Callable[[], OutgoingMail | None] | None:
    """What deals with a mail, if it is about an offer."""
    if token and (token.purpose != "invitation" or mail.commands):
        return None
    from pbmserv.inbox.invitations import responders

    if token:
        return partial(responders.by_token, context, mail, token)
    return responders.without_token(context, mail)
