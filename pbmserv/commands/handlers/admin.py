"""Commands for site admins."""

from sqlalchemy import func, select

from pbmserv.club.accounts import blocking, members
from pbmserv.club.boards import seating
from pbmserv.club.boards.match import matches_of
from pbmserv.club.context import PlayError
from pbmserv.club.master import powers
from pbmserv.club.master.authority import Master
from pbmserv.club.post import OutgoingMail, post
from pbmserv.commands.call import Call
from pbmserv.commands.declaration import command
from pbmserv.commands.handlers.inviting import typed_address
from pbmserv.notices import Note, note
from pbmserv.prose.document import Bullets, Item
from pbmserv.store.tables import Account, Board, HeldMail, OutboxMail


@command(
    "admin USER PASS ban|unban|reset|unblock|stats [PLAYER]",
    "Ban a player, who then leaves every board; lift a ban; send him a password reset; let an address "
    "that said NEVER have mail again; or count what the "
    "server holds.",
    "admin",
)
def admin(call: Call) -> OutgoingMail:
    if not call.account.is_admin:
        raise PlayError("Only a site admin may do that.")
    # A slot of several words is named after the first.
    action, name = call["BAN"].lower(), call["PLAYER"]
    if action == "stats":
        return call.answer("Site statistics", _statistics(call))
    if action not in _ACTIONS or not name:
        raise PlayError('Write "ban PLAYER", "unban PLAYER", "reset PLAYER", "unblock ADDRESS" or "stats".')
    return call.answer_with(_ACTIONS[action](call, name))


def _ban(call: Call, name: str) -> Note:
    context, player = call.context, members.player_named(call.context, name)
    if player.is_admin:
        raise PlayError('An admin cannot be banned. The operator first runs "pbmserv admin remove".')
    for match in matches_of(context, player):
        powers.disclose_ban(Master(match, call.account))
    seating.leave_all(context, player)
    ban = note("You are banned", "A site admin has banned you, and you have left every board.")
    post(context, OutgoingMail(ban, "notice", player))
    player.status = "banned"
    return note("Player banned", f"{player.name} is banned, and has left every board.")


def _unban(call: Call, name: str) -> Note:
    context, player = call.context, members.find(call.context, name)
    if player is None or player.status != "banned":
        raise PlayError("No such player is banned.")
    player.status = "active"
    lifted = note("Your ban is lifted", "A site admin has lifted your ban. You may play again.")
    post(context, OutgoingMail(lifted, "notice", player))
    return note("Ban lifted", f"{player.name} may play again.")


def _reset(call: Call, name: str) -> Note:
    player = members.player_named(call.context, name)
    members.offer_reset(call.context, player)
    return note("Reset sent", f"A mail that sets a new password has gone to {player.name}.")


def _unblock(call: Call, address: str) -> Note:
    if not blocking.unblock(call.context, typed_address(address)):
        raise PlayError("That address has not said NEVER.")
    return note("Address unblocked", "That address can be mailed again.")


_ACTIONS = {"ban": _ban, "unban": _unban, "reset": _reset, "unblock": _unblock}


def _statistics(call: Call) -> Bullets:
    session, items = call.context.session, []
    for label, column in (
        ("Accounts", Account.status),
        ("Boards", Board.status),
        ("Recent mail", OutboxMail.status),
    ):
        counts = session.execute(select(column, func.count()).group_by(column).order_by(column))
        items.append(Item(f"{label}: {', '.join(f'{count} {status}' for status, count in counts) or 'none'}"))
    held = session.scalar(select(func.count()).select_from(HeldMail))
    return Bullets([*items, Item(f"Held mail: {held or 'none'}")])
