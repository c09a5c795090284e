"""A server whose provider bounces name+tag@domain."""

from urllib.parse import unquote

import pytest

from tests.harness import ADDRESS


@pytest.fixture
def site(make_site):
    site = make_site(mail={"plus_addressing": False})
    site.start()
    yield site
    assert not [mail for mail in site.sent if b"games+" in mail.raw]


def test_a_newcomer_confirms_by_answering(make_site):
    site = make_site(mail={"plus_addressing": False}, signup="confirm")
    question = site.mail("ann", "signup ann ann-s3cret")
    assert question["Reply-To"] is None
    assert site.reply(question, "yes").kind == "info"
    assert site.mail("ann", "simrisk challenge ann bot").kind == "info"


@pytest.mark.parametrize(
    ("in_reply_to", "references"),
    [
        ("{report}", None),
        (None, "<board.1@example.net> {report}"),
        (None, "{foreign} <a@example.org> {report}"),
        ("<her.own@example.org>", "{report} <her.own@example.org>"),
    ],
)
def test_an_answer_is_known_by_the_latest_mail_of_ours_that_it_names(site, in_reply_to, references):
    ids = {"report": site.latest("ann")["Message-ID"], "foreign": site.latest("bob")["Message-ID"]}
    headers = {"In-Reply-To": in_reply_to, "References": references}
    headers = {name: value.format(**ids) for name, value in headers.items() if value}
    assert site.mail("ann", "Re: turn 1", site.bot_orders("ann"), headers=headers).kind == "receipt"


def test_an_answer_to_another_mail_is_not_sent_on_as_older_press(site):
    site.order("bob", "PRESS ann\nPeace?\nENDPRESS")
    thread = [site.latest("ann", "press")["Message-ID"], site.mail("ann", "list")["Message-ID"]]
    answer = site.mail("ann", "Re: boards", "My secret plan", headers={"References": " ".join(thread)})
    assert site.news == [answer] and "nothing was done" in answer.words


def test_the_unsubscribe_link_needs_no_tag_and_no_password(site):
    site.signup("dan")
    site.command("dan", "simrisk subscribe 1 USER PASS")
    for user in ("ann", "bob"):
        site.order(user, "pass")
    address, _, subject = site.latest("dan")["List-Unsubscribe"][len("<mailto:") : -1].partition("?subject=")
    assert address == ADDRESS
    assert site.mail("bob", unquote(subject)).kind == "error"
    as_apple_mail = {"Auto-Submitted": "auto-generated"}
    assert "no longer watch" in site.mail("dan", unquote(subject), headers=as_apple_mail).words
