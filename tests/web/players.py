"""Players who sign in to the page."""

import re
import time

import httpx

from tests.harness import address_of


def link_in(mail):
    return re.search(r"https?://\S+/signin/\S+", mail.text)[0]


def awaited_mail(site):
    """The page queues a link only after it has answered."""
    for _ in range(600):
        if news := site.collect():
            return news
        time.sleep(0.02)
    raise AssertionError("no mail came")


def signin_link(site, url, user, board=None):
    """A fresh link, asked for on the page that is served at `url`."""
    site.collect()
    httpx.post(f"{url}signin", data={"who": user} | ({"board": board} if board else {}), trust_env=False)
    [mail] = awaited_mail(site)
    assert mail.to == address_of(user)
    return link_in(mail).replace(f"{site.server.settings.web_url}/", url)


def send(client, orders, page=None, board=1):
    """Press Send on a page, which is loaded now unless an earlier seat.json is given."""
    page = page or client.get(f"/boards/{board}/seat.json").json()
    return client.post(
        f"/boards/{board}/send", data={"orders": orders, "stamp": page["stamp"], "guard": page["guard"]}
    )
