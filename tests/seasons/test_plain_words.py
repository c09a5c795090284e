"""What people who have read no manual write about seasons, and what they are told."""

from tests.harness import address_of


def subjects(league, user):
    return " / ".join(mail.subject for mail in league.site.sent if mail.to == address_of(user))


def test_who_has_left_gets_the_final_table_unless_he_wants_no_mail(league):
    league.start("ann bob cy dan", "--rounds=1")
    assert "you score nothing at this board" in league.site.latest("dan").words
    league.confirm(league.site.order("dan", "WITHDRAW"))
    league.confirm(league.site.order("cy", "UNSUBSCRIBE"))
    league.draw()
    assert "final table" in subjects(league, "dan") and "final table" not in subjects(league, "cy")
    assert league.column("status")["cy"] == "withdrawn"
