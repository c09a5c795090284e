"""Carries out a mail's requests, and makes one answer of them and of whatever else the mail holds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import msgspec

from pbmserv.club import budget
from pbmserv.club.context import PlayError
from pbmserv.club.post import OutgoingMail, post
from pbmserv.commands.catalogue import REQUESTS
from pbmserv.commands.prepared import PreparedMail
from pbmserv.commands.request import Asker, RequestCall, Wish
from pbmserv.inbox.wishes import Wishes, find_wishes
from pbmserv.notices import Bundle, Note, Receipt, Report, note
from pbmserv.prose.document import Block, Callout, Paragraph, Verbatim
from pbmserv.prose.lines import BodyLine

MOST_REQUESTS = 10
_QUESTION_APART = "What else you asked for is not done yet: a mail of its own asks you to confirm it."

# Takes what is left of a mail, if that is anything, and gives its answer.
TakeRest = Callable[[PreparedMail], OutgoingMail | None]


@dataclass
class _Results:
    done: list[str] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)
    mails: list[OutgoingMail] = field(default_factory=list)

    def add(self, outcome: str | OutgoingMail) -> None:
        if isinstance(outcome, str):
            self.done.append(outcome)
        else:
            self.mails.append(outcome)


def wishes_of(asker: Asker, only: Callable[[Wish], bool] = lambda wish: True) -> Wishes:
    def applies(wish: Wish) -> bool:
        return only(wish) and REQUESTS[wish.keyword].applies(asker, wish)

    names = asker.match.names if asker.match else {}
    implied = [BodyLine("UNSUBSCRIBE")] * asker.mail.unsubscribes
    implied += [BodyLine("help")] * (set(asker.mail.body.strip()) == {"?"})
    wishes = find_wishes([*implied, *asker.mail.lines], applies, {*names, *names.values()})
    return replace(wishes, rest=wishes.rest[len(implied) :])


def carry_out(
    asker: Asker, wishes: Wishes, take_rest: TakeRest = lambda mail: None, is_confirmed: bool = False
) -> OutgoingMail:
    """The answer to a mail that has requests. One that fails holds up neither the others nor the orders.

    `is_confirmed` is said of the first request.
    """
    results, wanted = _Results(), wishes.found[:MOST_REQUESTS]
    if len(wishes.found) > len(wanted):
        results.failed.append(f"Only the first {MOST_REQUESTS} requests of a mail are read.")
    calls = [RequestCall(asker, wish, is_confirmed and wish is wanted[0]) for wish in wanted]
    _run([call for call in calls if not REQUESTS[call.wish.keyword].follows_orders], results)
    try:
        if answer := take_rest(msgspec.structs.replace(asker.mail, lines=tuple(wishes.rest))):
            results.mails.insert(0, answer)
    except PlayError as error:
        results.failed.append(str(error))
    _run([call for call in calls if REQUESTS[call.wish.keyword].follows_orders], results)
    if asker.account.status == "closed":
        # It has no address now, to which a receipt could go.
        results.mails = [mail for mail in results.mails if mail.account is None]
    return replace(_one_answer(replace(asker), results), requests=tuple(wish.text for wish in wanted))


def _run(calls: Sequence[RequestCall], results: _Results) -> None:
    for call in calls:
        # A fresh asker loads the board anew, since a request that failed may have left its copy changed.
        call = replace(call, asker=replace(call.asker))
        try:
            with budget.action(call.asker.context):
                outcome = _asked_or_done(call)
        except PlayError as error:
            results.failed.append(str(error))
        else:
            results.add(outcome)


def _asked_or_done(call: RequestCall) -> str | OutgoingMail:
    declared = REQUESTS[call.wish.keyword]
    if call.is_confirmed or declared.takes_questions or (call.asker.is_proved and not call.wish.is_question):
        return declared.run(call)
    return call.question(
        "Is this what you want?", "Your mail said:", Verbatim([call.wish.text]), declared.does
    )


def _one_answer(asker: Asker, results: _Results) -> OutgoingMail:
    """The first mail, with the sentences put into it. Any other leaves apart."""
    if not results.mails:
        subject = "That worked" if results.done else "That did not work"
        return _with_news(asker.answer_with(note(subject), "info" if results.done else "error"), results)
    answer, *others = results.mails
    for mail in others:
        told = "There is no room just now to answer the rest of your mail. Send it again later."
        with budget.if_room(asker.context):
            post(asker.context, mail)
            told = _QUESTION_APART if mail.purpose == "question" else "More comes in a mail of its own."
        results.done += [told] * (told not in results.done)
    return _with_news(answer, results)


def _with_news(mail: OutgoingMail, results: _Results) -> OutgoingMail:
    notice, sentences = mail.notice, (*results.failed, *results.done)
    if isinstance(notice, Receipt):
        return replace(mail, notice=msgspec.structs.replace(notice, remarks=(*sentences, *notice.remarks)))
    news: list[Block] = [
        *(Callout(text, alarm=True) for text in results.failed),
        *map(Paragraph, results.done),
    ]
    if isinstance(notice, Note):
        return replace(mail, notice=msgspec.structs.replace(notice, blocks=(*news, *notice.blocks)))
    if isinstance(notice, Report):
        return replace(mail, notice=msgspec.structs.replace(notice, preface=(*news, *notice.preface)))
    return replace(mail, notice=Bundle((note("Your mail", *news), notice))) if news else mail
