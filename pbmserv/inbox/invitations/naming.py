"""What an organiser may call his guests and the club's maps."""

import re
from collections.abc import Sequence

from sqlalchemy import select

from pbmserv.club import maps
from pbmserv.club.context import Context, PlayError
from pbmserv.club.invitations import offers
from pbmserv.engine.maps.choosing import SHIPPED
from pbmserv.store.tables import Invitation, MapName, Offer

_CHARACTERS_READ, _WORDS_READ = 5000, 300


def guest_names(offer: Offer) -> dict[str, Invitation]:
    """Each way of naming a guest that fits only one of them."""
    found: dict[str, set[Invitation]] = {}
    for guest in offers.guests_of(offer):
        userid = guest.account.name if guest.account else ""
        for name in (
            guest.name,
            *guest.name.split()[:1],
            guest.address,
            guest.address.partition("@")[0],
            userid,
        ):
            found.setdefault(name.lower(), set()).add(guest)
    return {name: guests.pop() for name, guests in found.items() if name and len(guests) == 1}


def map_names(context: Context) -> list[str]:
    return [each.name for each in maps.listed_maps(context.session)]


def maps_mentioned(context: Context, lines: Sequence[str]) -> list[str]:
    """Those that ship, and the club's that these lines may name. It reads no whole table."""
    words = re.findall(r"[a-z0-9-]+", " ".join(lines)[:_CHARACTERS_READ].lower())[:_WORDS_READ]
    names = {"-".join(words[at : at + length]) for at in range(len(words)) for length in (1, 2, 3)}
    return [*SHIPPED, *context.session.scalars(select(MapName.name).where(MapName.name.in_(names)))]


def line_up(offer: Offer, named: Sequence[str]) -> None:
    """Put these people first, in this order, which makes the teams. Raises PlayError."""
    guests = guest_names(offer)
    people = [guests.get(name) or offers.organiser_of(offer) for name in named]
    if len(set(people)) != len(people) or len(people) != offers.seats_hoped_for(offer):
        raise PlayError("To choose the teams, name each player once.")
    for each in offer.invitations:
        each.place = people.index(each) - len(people) if each in people else 0
    offer.invitations.sort(key=lambda each: each.place)
