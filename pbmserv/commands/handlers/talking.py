"""Commands that carry a mail's body to other players, and the request to pass a sentence on."""

from sqlalchemy import select

from pbmserv.club import press
from pbmserv.club.accounts import members
from pbmserv.club.context import PlayError
from pbmserv.club.post import OutgoingMail
from pbmserv.commands.call import Call
from pbmserv.commands.declaration import command
from pbmserv.commands.request import Asker, RequestCall, Wish, request
from pbmserv.engine.notation.table_talk import split_names
from pbmserv.prose.document import Verbatim
from pbmserv.prose.lines import lines_of
from pbmserv.prose.words import counted, listed
from pbmserv.store.tables import Account

MOST_RECIPIENTS = 20


@command(
    "GAME press BOARD USER PASS TO...", "Send the body to some seats of a board.", "talking", reads_body=True
)
def send_press(call: Call) -> OutgoingMail:
    return _press(call, split_names(call["TO"]))


@command("GAME chat BOARD USER PASS", "Send the body to the whole table.", "talking", reads_body=True)
def chat(call: Call) -> OutgoingMail:
    return _press(call, (press.WHOLE_TABLE,))


@command("message USER PASS TO...", "Send the body to players, by userid.", "talking", reads_body=True)
def message(call: Call) -> OutgoingMail:
    names = dict.fromkeys(split_names(call["TO"]))
    if not 0 < len(names) <= MOST_RECIPIENTS:
        raise PlayError(f"A message goes to between 1 and {MOST_RECIPIENTS} players.")
    press.send_message(
        call.context,
        call.account,
        [members.player_named(call.context, name) for name in names],
        call.mail.body,
    )
    return call.answer("Message sent", f"Your message went to {listed(names)}.")


@command(
    "broadcast USER PASS",
    "Send the body to every player who has turned broadcasts on.",
    "talking",
    reads_body=True,
)
def broadcast(call: Call) -> OutgoingMail:
    context, author = call.context, call.account
    query = select(Account).where(
        Account.hears_broadcasts, Account.status == "active", Account.id != author.id
    )
    recipients = context.session.scalars(query).unique().all()
    press.send_message(context, author, recipients, call.mail.body, broadcast=True)
    return call.answer("Broadcast sent", f"Your broadcast went to {counted(len(recipients), 'player')}.")


def _addressee(wish: Wish) -> str:
    name = wish["to"].lower().removeprefix("the ")
    return press.WHOLE_TABLE if name in ("everyone", "everybody", "others", "table") else name


def _is_for_a_player(asker: Asker, wish: Wish) -> bool:
    if not (asker.match and asker.seat and asker.match.board.status in ("active", "paused")):
        return False
    names = asker.match.names
    return _addressee(wish) in (*names, *names.values(), press.WHOLE_TABLE, press.MASTER)


_TO = r"(?P<to>(?:the )?[\w-]+)"


@request(
    "TELL bob ...",
    'Send that line as press. Other wordings, such as "let Bob know", wait for a YES.',
    rf"(?:tell|ask|warn|remind|message|say to) {_TO}[,:]? (?:that )?(?P<guess>.+)",
    rf"let {_TO} know[,:]? (?:that )?(?P<guess>.+)",
    applies=_is_for_a_player,
    takes_questions=True,
    follows_orders=True,
)
def tell(call: RequestCall) -> str | OutgoingMail:
    match, seat, to, words = call.asker.match, call.asker.seat, _addressee(call.wish), call.wish["guess"]
    if not (match and seat):
        raise PlayError("You no longer play at that board, so nothing was sent.")
    if call.is_confirmed:
        return press.send_press(match, seat, [to], words)
    how = f'put "PRESS {to}" above them and "ENDPRESS" below them.'
    # His orders may follow in the same sentence, and must not go along on a hasty YES.
    if match.read(lines_of(words)).holds_play:
        return f"Nothing was sent to {to}. To send words, {how}"
    return call.question(
        f"Send this to {to}?",
        "Nothing has been sent yet. These words would go as your press:",
        Verbatim([words]),
        f"To send other words, and at once, {how}",
    )


def _press(call: Call, names: tuple[str, ...]) -> OutgoingMail:
    return call.answer("Your press is sent", press.send_press(call.match, call.seat, names, call.mail.body))
