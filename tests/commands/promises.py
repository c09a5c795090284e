"""What must hold of any mail at all. The fuzzer and a property test share it."""

import re
from contextlib import suppress
from functools import partial

from pbmserv.club.tokens import TOKEN_PATTERN
from pbmserv.commands import parser
from pbmserv.commands.prepared import PreparedMail
from pbmserv.engine.notation.table_talk import split_talk
from pbmserv.inbox.dispatch import respond
from pbmserv.inbox.suspects import suspects
from pbmserv.mail.incoming.incoming_mail import IncomingMail
from pbmserv.mail.text import clean_text
from pbmserv.prose.lines import by_its_mark
from pbmserv.service.intake import Arrival, prepare

PASSWORD = "ann-s3cret"
_VERBS = {word for command in parser.COMMANDS for word in command.head[-1].split("|")}
PIECES = (
    *sorted(_VERBS),
    *(f"simrisk {verb}" for verb in ("challenge ann", "show", "preview 1", "games", "history")),
    *("simrisk", "risk", "junior", "all", "change", "Re:", "[tag]", "board", "1", "1#1", "#2", "0", "3"),
    *(f"simrisk {verb} 1 ann {PASSWORD}" for verb in ("move", "press", "chat", "master", "join")),
    *(f"{head} ann {PASSWORD}" for head in ("set", "add", "message", "risk open", "risk limit")),
    *("ann", "bob", "bot", PASSWORD, "a@b.org", "-turns", "--deadline", "=", "—", ",", ":", ".", '"', "48h"),
    *("PRESS", "ENDPRESS", "PROPOSE", "RESIGN", "SHOW", "PASS", "yes", "mid 4", "->", "egy", ">", "|"),
    *("zone", "away", "2027-02-01", "format", "\n", "\n", "\n", "\n"),
)
_BESIDE_ITS_USERID = re.compile(rf"(?<!\S)ann {PASSWORD}(?!\S)")


class _UndoError(Exception):
    pass


def check_promises(site, text):
    """As a new mail from ann, with its first line as the subject, and as an answer to her report."""
    lines = clean_text(text).split("\n")
    subject, *body = typed = list(map(by_its_mark, lines))
    assert len(split_talk(typed, ("ann", "bob"))[1]) == len(lines)
    token = TOKEN_PATTERN.search(site.latest("ann")["Message-ID"])[0]
    # Only a few words of one mail are tried as its sender's password.
    is_crowded = len(list(suspects(lines, {"ann"}))) > 4 or len(text.split()) > 40
    for sent, answered in ((body, ""), (typed, token)):
        mail = IncomingMail("ann@example.org", subject=subject.text, lines=tuple(sent))
        bare = PreparedMail(
            sender=mail.sender, message_id="<m@example.org>", written_at=site.now, token=answered
        )
        prepared = prepare(site.server, Arrival(mail, b""), bare)
        invocations = [each.invocation for each in prepared.commands if each.invocation]
        kept = [
            *(line.text for line in prepared.lines),
            *(" ".join(each.words.values()) for each in invocations),
        ]
        assert is_crowded or not any(map(_BESIDE_ITS_USERID.search, kept)), prepared
        if invocations or split_talk(prepared.lines, ())[0]:
            with suppress(_UndoError):
                site.server.transact(partial(_answer_once_and_undo, prepared))


def _answer_once_and_undo(prepared, context):
    respond(context, prepared)
    answers = [mail for mail in context.queued if prepared.message_id in mail.dispatch]
    assert [mail.recipient for mail in answers].count(prepared.sender) == 1
    raise _UndoError
