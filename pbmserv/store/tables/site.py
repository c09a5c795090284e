"""What all of a site's workers share, and no one member or board owns."""

from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from pbmserv.store.tables.base import Base


class SiteValue(Base):
    __tablename__ = "site_values"

    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]


class Lease(Base):
    __tablename__ = "leases"

    name: Mapped[str] = mapped_column(primary_key=True)
    holder: Mapped[str]
    expires_at: Mapped[datetime]


class Allowance(Base):
    """How often something has happened in the hour, or the longer window, that began at `since`."""

    __tablename__ = "allowances"

    name: Mapped[str] = mapped_column(primary_key=True)
    since: Mapped[datetime]
    used: Mapped[int]
