import errno
import fcntl
import mailbox
import os
import shutil
import stat

import pytest
from sqlalchemy import select

from pbmserv.club.post import OutgoingMail, post_to
from pbmserv.mail.transport import maildir
from pbmserv.mail.transport.maildir import MaildirTransport
from pbmserv.mail.transport.protocol import RelayDownError
from pbmserv.notices import note
from pbmserv.service.mailer import Mailer
from pbmserv.store.tables import OutboxMail
from tests.mail.transport.samples import ANN, SENDER, mail


@pytest.fixture
def outbox(tmp_path):
    return MaildirTransport(tmp_path / "outbox")


def files(outbox):
    return sorted(path for path in outbox.path.rglob("*") if path.is_file())


def test_mail_programs_can_read_it_and_other_users_cannot(outbox):
    outbox.send(SENDER, ANN, mail())
    assert [each.get_payload() for each in mailbox.Maildir(outbox.path, create=False)] == ["mid 4 -> egy\n"]
    assert files(outbox)[0].read_bytes() == mail().replace(b"\r", b"")
    modes = {stat.S_IMODE(path.stat().st_mode) for path in [outbox.path, *outbox.path.rglob("*")]}
    assert modes == {0o700, 0o600}


def test_names_sort_in_sending_order_whatever_the_clock_does(outbox, monkeypatch):
    for number, microseconds in enumerate([9, 10, 10, 3, 999_999, 1_000_000]):
        monkeypatch.setattr("time.time_ns", lambda now=microseconds: 1_800_000_000 * 10**9 + now * 1000)
        outbox.send(SENDER, ANN, b"%d" % number)
    assert b"".join(path.read_bytes() for path in files(outbox)) == b"012345"


@pytest.mark.parametrize("removed", [".", "new", "tmp"])
def test_a_removed_folder_is_made_again(outbox, removed):
    outbox.send(SENDER, ANN, b"one")
    shutil.rmtree(outbox.path / removed)
    outbox.send(SENDER, ANN, b"two")
    assert files(outbox)[-1].read_bytes() == b"two"


def test_the_mail_is_on_disk_before_it_shows_and_its_name_after(outbox, monkeypatch):
    synced, write = [], os.write

    def note(descriptor):
        synced.append((stat.S_ISDIR(os.fstat(descriptor).st_mode), files(outbox)[0].parent.name))

    def note_if_synced(descriptor, content):
        if fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_SYNC == os.O_SYNC:
            note(descriptor)
        return write(descriptor, content)

    monkeypatch.setattr(os, "fsync", note)
    monkeypatch.setattr(os, "write", note_if_synced)
    outbox.send(SENDER, ANN, mail())
    outbox.settle()
    outbox.settle()
    assert synced == [(False, "tmp"), (True, "new")]


def test_no_mail_counts_as_sent_until_its_name_is_on_disk(site, monkeypatch):
    def queued():
        with site.server.reading() as context:
            return list(context.session.scalars(select(OutboxMail.id).filter_by(status="queued")))

    def fail(folder):
        raise OSError(errno.EIO, os.strerror(errno.EIO))

    mailer = Mailer(site.server)
    site.server.transact(lambda context: post_to(context, ANN, OutgoingMail(note("Hello", "Words"))))
    with monkeypatch.context() as patch, pytest.raises(RelayDownError, match="Input/output error"):
        patch.setattr(maildir, "sync_names", fail)
        mailer.flush()
    assert queued()
    mailer.flush()
    assert not queued() and len(files(MaildirTransport(site.server.home / "outbox"))) == 1


def test_a_full_disk_leaves_nothing_behind(outbox, monkeypatch):
    def full(descriptor, content):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "write", full)
    with pytest.raises(RelayDownError, match="outbox: No space left on device; check the disk"):
        outbox.send(SENDER, ANN, mail())
    assert files(outbox) == []
