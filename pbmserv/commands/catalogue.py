"""Every command and request. Importing a module declares those that it has."""

from pbmserv.commands.declaration import DECLARED
from pbmserv.commands.handlers import (  # noqa: F401
    accounts,
    admin,
    boards,
    draws,
    help,
    ladder,
    leaving,
    linking,
    listings,
    looking,
    maps,
    master,
    master_replies,
    organising,
    personal,
    playing,
    preferences,
    seasons,
    talking,
)
from pbmserv.commands.request import REQUESTS

__all__ = ["COMMANDS", "REQUESTS"]

COMMANDS = tuple(DECLARED)
