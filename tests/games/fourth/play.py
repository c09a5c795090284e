"""Plays a duel by mail. test_fourth_game.py runs this on a copy of the package that has the game."""

import json
from io import BytesIO
from pathlib import Path

import httpx
from PIL import Image

import pbmserv
from pbmserv.web.host import WebHost
from tests.harness import Site
from tests.reports.reading import pictures

assert Path(pbmserv.__file__).is_relative_to(Path.cwd())
site = Site(Path("home").absolute(), listen={"web": "127.0.0.1:0"})

assert "duel" in site.mail("ann", "help").words
rules = site.mail("ann", "duel help").words
assert "Whoever falls upon the other wins." in rules and "-crew=N" in rules

site.signup("ann", "bob", pictures=True)
site.start("ann bob", "-crew=7", game="duel")
first, second = sorted(("ann", "bob"), key=lambda user: not site.bot_orders(user))
report = site.latest(first)
assert "Raid an isle by" in report.words and "Orkney (ork, 7)" in report.words, report
assert Image.open(BytesIO(pictures(report)["map"])).width == 720

assert "raid from your own isle" in site.order(first, "raid ske -> fai").words
assert f"{first} fell upon Fair Isle." in site.order(first, "Raid Orkney to Fair Isle").words

with WebHost(site.server) as host, httpx.Client(base_url=host.url, trust_env=False) as web:
    assert "two crews and three isles" in web.get("/").text
    assert "Two crews take turns." in web.get("/rules/duel").text
    page = web.get("/boards/1").text
    assert 'data-code="ske"' in page and 'class="arrow red attack"' in page
    question = {"seat": "blue", "opening": 2, "picks": ["ske"], "tap": "fai"}
    assert (
        web.post("/boards/1/draft", data={"draft": json.dumps(question)}).json()["text"] == "RAID ske -> fai"
    )
    assert web.get("/boards/1.png").content == pictures(site.latest(second))["map"]

site.order(second, "RAID ske -> fai")
assert "You win!" in site.latest(second).words
assert site.export()["winners"] == [second]

site.start("ann bot", game="duel")
while orders := site.bot_orders("ann", board=2):
    site.order("ann", orders, board=2)
print(site.export(1)["status"], site.export(2)["status"])
