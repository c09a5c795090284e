"""After mail that puts passwords and tokens in every likely place, none has been kept or repeated."""

from pbmserv.club.tokens import TOKEN_PATTERN
from tests.harness import password_of, write_mail, write_reply
from tests.service.nursery import RAISES

ANN = password_of("ann")
TYPED = [
    (f"signup cat {password_of('cat')}", ""),
    (f"signup ann {ANN}", ""),
    (f"singup dan {password_of('dan')}", ""),
    (f"signup !dan {password_of('dan')}", ""),
    (f"simrisk move 1 ann {ANN}", f"wait\nmy password is {ANN}"),
    (f"simrisk move 1 ann {ANN} xyz 4", ""),
    ("simrisk move 1 ann wrong-s3cret", "pass"),
    (f"simrisk move 1 {ANN} ann", "pass"),
    (f"simrisk move ann {ANN}", "pass"),
    (f"simrisk mvoe 1 ann {ANN}", "pass"),
    (f"simrisk move 77 ann {ANN}", "pass"),
    ("", f"simrisk press 1 ann {ANN} bob\nHello\n> simrisk showas ann {ANN}"),
    ("multiple", f"set ann {ANN} zone Mars\nsimrisk showas ann {ANN}\nfrobnicate ann {ANN}"),
    (f"change password ann {ANN} new-s3cret", ""),
    (f"change password ann new-s3cret {ANN}", ""),
    (f"Fwd: simrisk showas ann {ANN}", ""),
]


def test_no_password_is_in_the_home_and_no_token_outside_the_database(polled, imap_account, smtp_sink):
    report = polled.latest("ann")
    token = TOKEN_PATTERN.search(report["Reply-To"])[0]
    polled.mail("bob", "forgot bob")
    imap_account.append(
        *(write_mail("ann", subject, body) for subject, body in TYPED),
        write_reply(polled.news[0], "PASSWORD reset-s3cret"),
        write_reply(report, f"wait\nsimrisk move 1 ann {ANN}\nPRESS bob\nWrite to {token}\nENDPRESS"),
        write_reply(report, f"wait\nsimrisk move 1 ann {ANN}", sender="elsewhere"),
        write_mail("ann", f"simrisk showas ann {ANN}", headers={"Auto-Submitted": "auto-replied"}),
        write_mail(report["Reply-To"].replace("example.net", "example.com"), "", headers={"List-Id": "x"}),
        write_mail("ann", "help", headers={"Message-ID": f"<re.{token}@example.org>"}),
        arrived=polled.now,
    )
    assert len(polled.cron()) > len(TYPED)

    smtp_sink.refuse("ann@example.org", f"550 5.7.1 <{token}@example.net> looks like spam", at="DATA")
    for broken in ("pbmserv.club.boards.orders.give", "pbmserv.club.accounts.passwords.matches"):
        held = write_mail("ann", f"simrisk move 1 ann {ANN}", f"pass\n{ANN}")
        assert polled.run("deliver", held, patches={broken: RAISES}).status == 0

    files = {path.name: path.read_bytes() for path in polled.home.rglob("*") if path.is_file()}
    assert files["pbmserv.db-wal"] and files["pbmserv.log"].count(b" is held") == 2
    assert [name for name, content in files.items() if b"s3cret" in content] == []
    assert not any(b"s3cret" in mail.raw for mail in polled.sent)
    with_tokens = {name for name, content in files.items() if TOKEN_PATTERN.search(content.decode("latin-1"))}
    assert with_tokens <= {"pbmserv.db", "pbmserv.db-wal"}
