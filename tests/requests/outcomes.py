"""Sends an answer, and names in a word or two what came of it."""

from datetime import timedelta

from pbmserv.club.accounts import absences
from pbmserv.club.boards.match import find_match
from pbmserv.store.tables import Account

_BY_SUBJECT = {
    "Do you want to resign?": "asks resign",
    "Leave, and stop this mail?": "asks leave",
    "Close your account?": "asks close",
    "?": "asks",
    "Manual": "manual",
    "The audit": "audit",
    "The state of the board": "status",
}


def facts(site):
    with site.server.reading() as context:
        ann, board = context.session.get(Account, 1), find_match(context, 1, lock=False).board
        return {
            "away": " ".join(f"{each.first_day} {each.last_day}" for each in absences.of(context, ann)),
            "zone": ann.zone,
            "name": ann.name,
            "account": ann.status,
            "board": board.status,
            "seats": [seat.vacancy for seat in board.seats],
            "deadline": board.deadline,
        }


def outcome(site, user, text):
    before = facts(site)
    answer = site.order(user, text)
    changed = {name: value for name, value in facts(site).items() if value != before[name]}
    if "deadline" in changed:
        return f"later {(changed['deadline'] - before['deadline']) / timedelta(hours=1):g}"
    if changed:
        return " ".join(f"{name} {value}" for name, value in changed.items()).removeprefix("board ")
    if asked := [name for mail in site.news for part, name in _BY_SUBJECT.items() if part in mail.subject]:
        return asked[0]
    is_unread = (
        "names no action" in answer.words or "Turn 1:" in answer.subject or "press went" in answer.words
    )
    return "nothing" if is_unread else "refused" if answer.kind == "error" else answer.subject
