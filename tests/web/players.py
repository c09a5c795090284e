"""Players who sign in to the page."""

import asyncio
import re
import time
from concurrent.futures import ThreadPoolExecutor

import httpx

from pbmserv.web.app import make_app
from tests.harness import address_of


def link_in(mail):
    found = re.search(r"https?://\S+/signin/\S+", mail.text)
    assert found, mail
    return found[0]


class Direct(httpx.ASGITransport):
    """Calls the application with no socket, and returns only when all that a request began is done."""

    def handle_request(self, request):
        async def fetch():
            response = await self.handle_async_request(request)
            body = b"".join([piece async for piece in response.aiter_raw()])
            return httpx.Response(response.status_code, headers=response.headers, content=body)

        # In a thread, since Playwright may have left its own loop running in this one.
        with ThreadPoolExecutor() as pool:
            return pool.submit(asyncio.run, fetch()).result()


def new_device(site):
    url = site.server.settings.web_url or "http://localhost"
    return httpx.Client(transport=Direct(make_app(site.server)), base_url=url, trust_env=False)


def signed_in(site, user):
    """A new device, signed in as a user."""
    client = new_device(site)
    client.post("/signin", data={"who": user})
    assert client.post(link_in(site.collect()[-1])).status_code == 303
    return client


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
