"""Looks at the clock before any work that depends on it, and acts on what it has done."""

import logging
from datetime import datetime, timedelta
from functools import partial

from msgspec.structs import replace

from pbmserv.club.boards import clock
from pbmserv.club.context import Context
from pbmserv.prose.durations import spell_duration
from pbmserv.prose.words import counted, local_time
from pbmserv.service.held import alert_operator
from pbmserv.service.server import ClockKind, Server
from pbmserv.service.timekeeping import corrections, judging, outages
from pbmserv.service.timekeeping.judging import BEAT, FAR, SHORTEST_GAP, TOLERANCE, Role, Verdict
from pbmserv.store import clock_record, site
from pbmserv.store.clock_record import ClockRecord, Incident, Outage

log = logging.getLogger(__name__)

# How long a real clock that has leapt far ahead must keep its time, to be believed.
DOUBT = timedelta(hours=1)
# The operator is told of one that moved no deadline only if it was as long as this.
_LONG_OUTAGE = timedelta(days=1)
_TOLD_FOR = timedelta(hours=1)
_WORDS = {
    "outage": "no tick ran for {}",
    "leapt ahead": "the clock leapt {} ahead, or no tick ran for that long",
    "went back": "the clock went back by {}",
    "came back": "the clock, which had gone back, leapt {} ahead again",
}
_CHECK_IT = "Check the machine's clock with `timedatectl`, and that no command runs with `--now`."


def look(server: Server, role: Role) -> ClockRecord:
    """Bring the site's record of its clock up to now. As a rule that writes only once a beat."""
    known = server.clock_record
    if role == "mail" and known and timedelta() <= server.clock() - known.last_seen < BEAT:
        return known
    with server.reading() as context:
        record = clock_record.load(context.session)
    if record is None or judging.judge(record, context.now, server.clock_kind, role) != Verdict(record):
        record = server.transact(partial(_act, server.clock_kind, role))
    server.clock_record = record
    return record


def latest_time(server: Server) -> datetime:
    """The latest that it can be, by the last look: now, unless the clock has gone back."""
    now, record = server.clock(), server.clock_record
    reached = max(record.last_seen, record.setback.left if record.setback else now) if record else now
    return reached + TOLERANCE if reached > now + TOLERANCE else now


def likeliest_time(server: Server) -> datetime:
    """What the players' own clocks show: the latest time, unless that was only a clock far ahead."""
    now, latest, record = server.clock(), latest_time(server), server.clock_record
    # By the whole leap. What is left of it shrinks, but does not grow likelier for that.
    landed = min(now, record.setback.reached) if record and record.setback else now
    was_far_ahead = record and record.settled <= now and latest > landed + corrections.SMALL_LEAP
    return now if was_far_ahead else latest


def trouble(context: Context) -> str:
    """What is wrong with the clock, or lately was, in words that anyone may read. Empty if nothing."""
    record, now = clock_record.load(context.session), context.now
    if record is None:
        return ""
    # Unless it has been corrected for, a leap back leaves what was settled in the future.
    reached = record.last_seen if record.last_was_real else now
    if record.setback and not record.setback.is_rehearsal:
        reached = max(reached, record.settled)
    if reached > now + TOLERANCE:
        behind = spell_duration(int((reached - now).total_seconds()))
        return f"the clock is at least {behind} behind a time that it has shown"
    is_recent = record.incident and abs(now - record.incident.at) < _TOLD_FOR
    return _in_words(record.incident) if record.incident and is_recent else ""


def make_up_for(server: Server, outage: Outage) -> bool:
    """Hold the deadlines that an outage calls for, a board at a time. False while it is in doubt."""
    with server.reading() as context:
        if context.now < outage.believed_at:
            return False
        until = outage.held_until
        due = clock.boards_due(context.session, until) if until and until > context.now else []
    held = sum(server.transact(partial(outages.hold_board, number, outage)) for number in due)

    def finish(context: Context) -> None:
        record = clock_record.load(context.session, lock=True)
        if record and record.outage == outage:
            length = outage.ended - outage.began
            incident = Incident("outage", context.now, int(length.total_seconds()))
            if until and held:
                text = f"It holds {counted(held, 'deadline')} until {local_time(until, 'UTC')}"
                _warn(context, incident, f"{text}, so that other mail servers can try again.")
                record = replace(record, incident=incident)
            elif length > _LONG_OUTAGE:
                _warn(context, incident, f"It is at work again. {_CHECK_IT}")
            clock_record.save(context.session, replace(record, outage=None, last_outage=outage))

    server.transact(finish)
    return True


def note_mailbox_is_back(server: Server) -> None:
    """Stop games' own clocks for the time in which ticks went on, but the mailbox could not be read."""
    record = look(server, "mail")
    if not (record.last_tick and record.intervals):
        return
    with server.reading() as context:
        read = site.moment(context.session, "mailbox_read")
    # The last tick may be the one that is about to read it.
    if read and record.last_tick - timedelta(seconds=record.intervals[-1]) - read > SHORTEST_GAP:
        outage = Outage(read, context.now, context.now)
        server.transact(partial(outages.stop_game_clocks, outage=outage))


def _in_words(incident: Incident) -> str:
    return _WORDS[incident.kind].format(spell_duration(incident.seconds))


def _act(kind: ClockKind, role: Role, context: Context) -> ClockRecord:
    before = clock_record.load(context.session, lock=True) or judging.first_record(
        # A release that kept no record has left the time of a recent tick.
        site.moment(context.session, "tidied") or context.now,
        kind,
    )
    verdict = judging.judge(before, context.now, kind, role)
    record = verdict.record
    moved = corrections.correct(context, verdict.wrong) if verdict.wrong else 0
    if incident := verdict.incident:
        mended = f"It has corrected {counted(moved, 'deadline')}, and told the players. " if moved else ""
        is_meant = not (kind == "real" and before.last_was_real) and incident.seconds < FAR.total_seconds()
        _warn(context, incident, mended + _CHECK_IT, by_mail=role != "mail" or not is_meant)
        record = record if is_meant else replace(record, incident=incident)
    if verdict.gap_since:
        record = _begin_making_up(context, record, verdict.gap_since, kind, role)
    clock_record.save(context.session, record)
    return record


def _begin_making_up(
    context: Context, record: ClockRecord, since: datetime, kind: ClockKind, role: Role
) -> ClockRecord:
    now = context.now
    began = min(since, record.outage.began) if record.outage else since
    is_doubted = kind == "real" and now - since > FAR
    # With a mailbox nothing else holds a turn, so a second tick must show the same time.
    wait = DOUBT if is_doubted else BEAT if kind == "real" and context.settings.imap.host else timedelta()
    outage = Outage(began, now, now + wait)
    if not context.settings.imap.host:
        outage = outages.with_hold(outage, record.last_outage)
    outages.stop_game_clocks(context, outage, tells=not is_doubted)
    if role == "mail":
        return record
    incident = Incident("leapt ahead" if is_doubted else "outage", now, int((now - since).total_seconds()))
    if not is_doubted:
        log.warning("%s", _in_words(incident))
        return replace(record, outage=outage)
    _warn(context, incident, f"No deadline runs until it has kept that time for an hour. {_CHECK_IT}")
    return replace(record, outage=outage, incident=incident)


def _warn(context: Context, incident: Incident, more: str, by_mail: bool = True) -> None:
    text = f"The server found that {_in_words(incident)}. {more}"
    log.warning("%s", text)
    if by_mail:
        subject = "The server was down" if incident.kind == "outage" else "The server's clock has leapt"
        alert_operator(context, subject, text)
