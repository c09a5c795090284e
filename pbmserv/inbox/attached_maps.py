"""Reads the map that is attached to a `map add`. That is slow, so it is done before the transaction."""

from collections.abc import Sequence

from pbmserv.commands.prepared import AttachedMap, PreparedCommand
from pbmserv.inbox.sender import Sender
from pbmserv.mail.incoming.incoming_mail import IncomingMail


def attached_map(
    mail: IncomingMail, commands: Sequence[PreparedCommand], sender: Sender
) -> AttachedMap | None:
    """None if no member asks to add one, or nothing is attached. A stranger's files are never opened."""
    asking = [each for each in commands if each.invocation and each.invocation.head == ("map", "add")]
    if not (asking and mail.attachments):
        return None
    if not (any(each.check.matched_hash for each in asking) or sender.known.password_hashes):
        return None
    from pbmserv.mapfiles.files import Bundle, File
    from pbmserv.mapfiles.problems import MapError
    from pbmserv.mapfiles.reading import read_map

    try:
        found = read_map(Bundle.among(File.holding(each.name, each.content()) for each in mail.attachments))
    except MapError as error:
        return AttachedMap(problems=tuple(error.lines))
    return AttachedMap(found.map, warnings=tuple(found.warnings), notes=tuple(found.notes))
