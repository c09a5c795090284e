"""A seat's page: what it shows its holder, and what he sends from it."""

from tests.web.players import send


def test_orders_sent_from_the_page_stand(site, web_as):
    site.start("ann bob")
    ann, orders = web_as("ann"), site.bot_orders("ann")
    answer = send(ann, orders).json()
    assert answer["status"] == "taken"
    assert answer["seat"]["orders"] == site.export()["orders"]["ann"] == orders.splitlines()
    assert orders in ann.get("/boards/1").text
    assert "Your move" in ann.get("/").text and "Time zone" in ann.get("/account").text
