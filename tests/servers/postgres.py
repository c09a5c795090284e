"""A throw-away PostgreSQL cluster."""

import signal
import uuid
from pathlib import Path

import pytest

from tests.servers.system import HOST, Sandbox, find_program, free_port

_USER = "pbmserv"


class Postgres:
    def __init__(self, durable=False):
        # Tests kill clients and the server but never the machine, so nothing need reach the disk.
        self._tuning = [] if durable else ["-F", "-c", "shared_buffers=32MB"]

    def __enter__(self):
        self._driver = pytest.importorskip(
            "psycopg", reason="psycopg is missing: install pbmserv[postgresql]"
        )
        # Debian keeps the server's programs off the PATH, in a folder for each version.
        folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        self._programs = Path(find_program("initdb", folders, "postgresql")).resolve().parent
        self._sandbox = Sandbox("postgres-")
        self._process = None
        self.port = free_port()
        try:
            self._initialise()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception):
        self.stop()
        self._sandbox.remove()

    def start(self):
        options = ["-h", HOST, "-p", str(self.port), "-k", "", *self._tuning]
        self._process = self._sandbox.spawn(self._programs / "postgres", "-D", "data", *options)
        self._sandbox.await_start(self._process, self._answers)

    def stop(self):
        """Stop at once, cutting every connection. `start` brings back the same data and port."""
        if self._process is not None:
            self._process.send_signal(signal.SIGQUIT)
            self._process.wait()
            self._process = None

    def fresh_url(self):
        """The SQLAlchemy URL of a new, empty database."""
        name = f"test_{uuid.uuid4().hex}"
        with self._connect() as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"postgresql+psycopg://{_USER}@{HOST}:{self.port}/{name}"

    def _initialise(self):
        options = ["--username", _USER, "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"]
        if self._sandbox.spawn(self._programs / "initdb", "-D", "data", *options).wait() != 0:
            raise RuntimeError(f"initdb failed:\n{self._sandbox.log.read_text()}")

    def _connect(self):
        return self._driver.connect(host=HOST, port=self.port, user=_USER, dbname="postgres", autocommit=True)

    def _answers(self):
        try:
            self._connect().close()
        except self._driver.OperationalError:
            return False
        return True
