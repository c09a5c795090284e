"""A board on a player's map: from its challenge to its record on another server."""

import msgspec
import pytest

from pbmserv.club import maps
from pbmserv.club.records import importing, verification
from pbmserv.club.records.record import read_record
from pbmserv.errors import PbmservError
from tests.harness import write_mail, write_reply
from tests.mapfiles.clubs import add, forget_maps
from tests.mapfiles.samples import DOMINATION, grid, numbered, read

NO_WAY_BACK = grid(numbered(8), one_way=[(3, 4), (8, 4)])


def play(site, users, turns=200):
    for _ in range(turns):
        for user in users:
            if orders := site.bot_orders(user):
                forget_maps()
                assert site.order(user, orders).kind == "receipt"
        if not any(map(site.bot_orders, users)):
            return


@pytest.mark.parametrize("game", ["simrisk", "risk"])
def test_a_game_is_played_to_its_end_on_a_map_that_was_removed(site, start, game):
    add(site)
    start("ann bob", "-map=Vale -turns=3", game)
    report = site.latest("ann")
    assert "-map=vale" in report.words and "Dürrenmoos" in report.text and "vale@" not in report.text
    site.server.transact(lambda context: maps.remove(context, "vale", None))
    add(site, grid(numbered(8)))
    play(site, ["ann", "bob"])
    record = site.export()
    assert record["status"] == "over" and len(record["map"]["territories"]) == 6


def test_an_order_names_a_territory_of_the_boards_map(site, start):
    add(site)
    start("ann bob", "-map=vale")
    code = next(code for code, (owner, _) in site.export()["board"].items() if owner == "ann")
    name = next(land.name for land in read(DOMINATION).map.territories if land.code == code)
    assert f"{code} 2" in site.order("ann", f"{name} 2").text
    assert f"{code} 1" in site.command("ann", "simrisk move 1 USER PASS", f"{name} 1").text


def test_mail_is_written_by_a_process_that_has_not_seen_the_map(site, start, monkeypatch):
    add(site)
    add(site, grid(numbered(8)), "grid")
    start("ann bot", "-map=vale")
    start("ann bot", "-map=grid")
    flush = site.mailer.flush
    monkeypatch.setattr(site.mailer, "flush", lambda: (forget_maps(), flush()))
    both = site.mail("ann", "multiple", "simrisk show 1\nsimrisk show 2")
    assert "Fenwick" in both.text and "Territory08" in both.text


def test_a_record_brings_its_map_to_another_server(site, start, make_site):
    old, new = site, make_site()
    add(old)
    start("ann bob", "-map=vale")
    play(old, ["ann", "bob"], turns=1)
    text = msgspec.json.encode(old.export()).decode()
    forget_maps()
    new.signup("ann", "bob")
    record = read_record(text)
    verification.verify(record)
    new.server.transact(lambda context: importing.import_board(context, record, (), None))
    forget_maps()
    new.collect()
    play(new, ["ann", "bob"], turns=1)
    assert new.export()["map"] == old.export()["map"]
    assert new.export()["log"][: len(record.log)] == old.export()["log"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda record: record["map"]["continents"][0].update(bonus=9),
        lambda record: record["map"]["territories"][0].update(borders=["xyz"]),
        lambda record: record.pop("map"),
    ],
)
def test_a_record_whose_map_was_changed_does_not_verify(site, start, damage):
    add(site)
    start("ann bob", "-map=vale")
    record = site.export()
    damage(record)
    with pytest.raises(PbmservError, match="its map is"):
        verification.verify(read_record(msgspec.json.encode(record).decode()))


@pytest.mark.parametrize(("terms", "turns"), [("", 60), ("-turns=9", 9)])
def test_a_board_where_somebody_may_be_out_of_reach_has_a_turn_limit(site, start, terms, turns):
    add(site, NO_WAY_BACK, "trap")
    start("ann bob", f"-map=trap {terms}")
    assert f"-turns={turns}" in site.latest("ann").words


@pytest.mark.parametrize(
    ("challenge", "reason"),
    [
        ("risk challenge ann bot -map=vale -navies", "seas"),
        ("risk challenge ann bot -map=vale -regional", "continents"),
        ("simrisk challenge ann bot -map=vail", "Did you mean vale?"),
        ("simrisk challenge ann bot -map=junior", 'There is no map "junior"'),
        ("simrisk challenge ann bot -map", '"maps"'),
        ("junior challenge ann bot -map=vale", "map"),
    ],
)
def test_a_challenge_that_the_map_cannot_bear_is_refused(site, challenge, reason):
    add(site)
    answer = site.mail("ann", challenge)
    assert answer.kind == "error" and reason in answer.words


def test_an_invitation_and_a_rematch_keep_the_map(site):
    add(site, NO_WAY_BACK, "trap")
    site.deliver(
        write_mail("ann", "Risk?", "Shall we?", "bob@example.org", site.now, {"Cc": "games@example.net"})
    )
    site.deliver(write_reply(site.news[0], "yes, on the trap map", date=site.now))
    invitation = site.latest("bob", "invitation")
    assert "on the map trap, of 8 territories" in invitation.words and " 60" in invitation.words
    site.reply(invitation, "yes")
    site.server.transact(lambda context: maps.remove(context, "trap", None))
    site.order("ann", "PROPOSE")
    site.order("bob", "PROPOSE")
    site.order("ann", "rematch")
    forget_maps()
    site.reply(site.latest("bob", "invitation"), "yes")
    assert site.export(2)["map"] == site.export(1)["map"]
