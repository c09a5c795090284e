"""Whom a mail is written for."""

from collections.abc import Callable
from dataclasses import dataclass

from pbmserv.engine.view import Names, View


@dataclass(frozen=True)
class Recipient:
    zone: str = "UTC"
    # None where he takes no pictures.
    draw: Callable[[View, Names], bytes] | None = None
    web_url: str = ""
    # Makes the token of a new sign-in link, for the account with this id.
    new_link: Callable[[int], str] | None = None
