"""Work that every test would repeat, and that none but its own is about, done once or cheaply."""

import gc
import shutil
import sqlite3
from contextlib import closing
from email.headerregistry import HeaderRegistry
from functools import cache, lru_cache

import pytest
from argon2 import PasswordHasher
from sqlalchemy import Engine, event
from sqlalchemy.dialects.sqlite.base import SQLiteDialect
from sqlalchemy.util import LRUCache

from pbmserv.club.accounts import passwords
from pbmserv.store.database import SQLITE_FILE
from tests.harness import Site

_compiled = LRUCache(5000)


@cache
def cheap_hasher():
    return PasswordHasher(time_cost=1, memory_cost=8, parallelism=1)


@pytest.fixture(scope="session", autouse=True)
def shortcuts(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(passwords, "_hasher", cheap_hasher)
        # The standard library parses a header anew each time it is read.
        patch.setattr(HeaderRegistry, "__call__", lru_cache(1024)(HeaderRegistry.__call__))
        _share_compiled_sql(patch)
        _copy_the_empty_database(patch, tmp_path_factory.mktemp("empty"))
        # Or each full collection would walk all the tests and modules.
        gc.freeze()
        gc.set_threshold(20_000)
        yield


def _share_compiled_sql(patch):
    """SQLAlchemy keeps what it has compiled by engine and dialect, and most tests make their own."""
    patch.setattr(SQLiteDialect, "__eq__", lambda one, other: type(one) is type(other))
    patch.setattr(SQLiteDialect, "__hash__", lambda dialect: 0)

    @event.listens_for(Engine, "engine_connect")
    def share(connection):
        if connection.dialect.name == "sqlite":
            connection.execution_options(compiled_cache=_compiled)


def _copy_the_empty_database(patch, folder):
    Site(folder).server.close()
    make = Site.__init__

    def make_from_copy(site, home, **settings):
        if "database" not in settings and not home.exists():
            home.mkdir(mode=0o700, parents=True)
            with closing(sqlite3.connect(shutil.copy(folder / SQLITE_FILE, home))) as copy, copy:
                copy.execute(
                    "UPDATE site_values SET value = lower(hex(randomblob(32))) WHERE name = 'secret'"
                )
        make(site, home, **settings)

    patch.setattr(Site, "__init__", make_from_copy)
