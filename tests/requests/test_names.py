"""Display names, and the userids that are made of them."""

import pytest

from pbmserv.club.accounts import members, userids
from pbmserv.club.context import PlayError
from pbmserv.mail.incoming.reading import read_mail
from tests.harness import write_mail


def test_a_mail_has_its_display_names_and_its_offset():
    headers = {
        "From": '"Jones, Rita" <rita@example.org>',
        "To": 'Zoë Müller <zoe@example.org>, bob@example.org (Bob B), "cy@example.org" <cy@example.org>',
        "Date": "Mon, 4 Jan 2027 10:00:00 +0530",
    }
    mail = read_mail(write_mail("rita", headers=headers))
    assert (mail.sender_name, mail.utc_offset) == ("Jones, Rita", 330)
    assert [each.address for each in mail.to] == ["zoe@example.org", "bob@example.org", "cy@example.org"]
    assert (mail.to[0].name, mail.to[2].name) == ("Zoë Müller", "")


@pytest.mark.parametrize(
    ("name", "address", "userid"),
    [
        ("Rita Jones", "r@example.org", "rita"),
        ("Jones, Rita (Sales)", "r@example.org", "rita"),
        ("Dr. J. Zoë O'Neill 🎲", "r@example.org", "zoë"),
        ("Ann Smith", "r@example.org", "ann-s"),
        ("Ann", "r@example.org", "ann2"),
        ("", "rita.jones84+games@example.org", "rita"),
        ("Red", "r@example.org", "red2"),
        ("Admin", "r@example.org", "player1"),
        ("", "1234@example.org", "player"),
        ("山田 太郎", "r@example.org", "山田"),
    ],
)
def test_a_userid_is_made_of_the_display_name(club, name, address, userid):
    with club.server.reading() as context:
        assert userids.free_for(context, name, address) == userid


def test_a_misspelt_userid_is_mended_in_a_club_too_large_to_compare_whole(site, monkeypatch):
    monkeypatch.setattr(members, "_NAMES_COMPARED", 2)
    site.signup("ann", "margot", "annemarie", "martina")
    with site.server.reading() as context, pytest.raises(PlayError, match="Did you mean martina"):
        members.player_named(context, "amrtina")
