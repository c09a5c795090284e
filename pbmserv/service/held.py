"""Mail that made the server raise: kept without its passwords, until the operator retries it."""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from sqlalchemy.exc import OperationalError

from pbmserv.club import tokens
from pbmserv.club.boards import deadlines
from pbmserv.club.context import Context
from pbmserv.club.post import OutgoingMail, tell_operator
from pbmserv.commands.prepared import PreparedMail
from pbmserv.errors import PbmservError, failure_to_load, put_off_if_passing
from pbmserv.inbox.dispatch import answer_only, respond
from pbmserv.inbox.refused_orders import note_refusal
from pbmserv.inbox.stored import load_mail
from pbmserv.notices import note
from pbmserv.service.server import Server
from pbmserv.store.columns import to_json
from pbmserv.store.tables import HeldMail

log = logging.getLogger(__name__)


def cause_of(error: BaseException) -> str:
    """Describe an error by its kind and place, but not its text, which may quote a password or an order."""
    frames = traceback.extract_tb(error.__traceback__)[-4:]
    places = " < ".join(
        f"{Path(frame.filename).name}:{frame.lineno} {frame.name}" for frame in reversed(frames)
    )
    return f"{type(error).__name__} at {places}"


def trouble_of(error: Exception) -> str:
    """One line for the operator, whether the error was foreseen or not."""
    if isinstance(error, PbmservError):
        return str(error)
    return failure_to_load(error) or f"a fault of pbmserv's own: {cause_of(error)}"


@contextmanager
def contained(context: Context, what: str) -> Iterator[None]:
    """Undo and log a block that raises, so that one board cannot fail a transaction that all boards need."""
    try:
        with context.attempt():
            yield
            deadlines.set_wake_times(context)
    except OperationalError:
        raise
    except Exception as error:
        put_off_if_passing(error)
        log.error("%s raised %s", what, cause_of(error))


def alert_operator(context: Context, subject: str, text: str) -> bool:
    return tell_operator(context, note(subject, text))


def hold(context: Context, mail: PreparedMail, cause: str) -> None:
    row = HeldMail(held_at=context.now, sender=mail.sender, cause=cause, mail=to_json(mail))
    context.session.add(row)
    context.session.flush()
    apology = note(
        "The server failed on your mail",
        "The server hit a fault of its own on your mail, so nothing in it has been done. The operator "
        "has been told. If a deadline is near, try again with fewer or plainer words.",
    )
    answer_only(context, mail, OutgoingMail(apology, "error"))
    with contained(context, "putting a held mail into the audit"):
        note_refusal(context, mail, tokens.look_up(context, mail.token), is_fault=True)
    advice = f'Once the cause is mended, "pbmserv queue retry {row.id}" runs it again.'
    alert_operator(context, "A mail is held", f"A mail from {mail.sender} raised {cause}. {advice}")


def drop(context: Context, number: int) -> HeldMail:
    row = context.session.get(HeldMail, number, with_for_update=True)
    if row is None:
        raise PbmservError(f"no mail {number} is held; `pbmserv queue` lists those that are")
    context.session.delete(row)
    return row


def retry(server: Server, number: int) -> None:
    def run(context: Context) -> None:
        respond(context, load_mail(msgspec.json.decode(drop(context, number).mail)))

    try:
        server.transact(run)
    except PbmservError:
        raise
    except Exception as error:
        raise PbmservError(f"mail {number} stays held: it raised {cause_of(error)}") from error
