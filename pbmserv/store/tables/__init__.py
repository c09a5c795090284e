"""The schema. A change here needs a migration, and a new `schema.REVISION`."""

from pbmserv.store.tables.accounts import Absence, Account, Address, Career
from pbmserv.store.tables.base import Base
from pbmserv.store.tables.boards import Arranger, AuditEntry, Board, LogEntry, Seat, Vacancy, Watcher
from pbmserv.store.tables.mail import (
    BlockedMailbox,
    FolderCursor,
    HeldMail,
    MailStatus,
    OutboxMail,
    Priority,
    Purpose,
    ReceivedMail,
    Token,
)
from pbmserv.store.tables.maps import MapName, StoredMap
from pbmserv.store.tables.offers import (
    Invitation,
    InvitationStatus,
    Offer,
    OfferKind,
    OfferStatus,
    Part,
    Rung,
    Score,
    Season,
)
from pbmserv.store.tables.site import Allowance, Lease, SiteValue
from pbmserv.store.tables.web import PageSend, Press, WebKey

__all__ = [
    "Absence",
    "Account",
    "Address",
    "Allowance",
    "Arranger",
    "AuditEntry",
    "Base",
    "BlockedMailbox",
    "Board",
    "Career",
    "FolderCursor",
    "HeldMail",
    "Invitation",
    "InvitationStatus",
    "Lease",
    "LogEntry",
    "MailStatus",
    "MapName",
    "Offer",
    "OfferKind",
    "OfferStatus",
    "OutboxMail",
    "PageSend",
    "Part",
    "Press",
    "Priority",
    "Purpose",
    "ReceivedMail",
    "Rung",
    "Score",
    "Season",
    "Seat",
    "SiteValue",
    "StoredMap",
    "Token",
    "Vacancy",
    "Watcher",
    "WebKey",
]
