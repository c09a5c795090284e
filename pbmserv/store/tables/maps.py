"""Players' maps, and their names."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from pbmserv.store.tables.base import Base


class StoredMap(Base):
    """A player's map, which never changes: see `pbmserv.engine.maps.players`."""

    __tablename__ = "maps"

    hash: Mapped[str] = mapped_column(primary_key=True)
    definition: Mapped[str]
    # A board has been made on it, so it is kept even when it has no name left.
    is_played: Mapped[bool] = mapped_column(default=False)


class MapName(Base):
    """A map that new boards may choose. One that the operator added has no owner."""

    __tablename__ = "map_names"

    name: Mapped[str] = mapped_column(primary_key=True)
    hash: Mapped[str] = mapped_column(ForeignKey("maps.hash"))
    owner_id: Mapped[int | None] = mapped_column(ForeignKey("accounts.id", ondelete="SET NULL"))
    added_at: Mapped[datetime]
    # For listing, which need not then load the map.
    title: Mapped[str]
    territories: Mapped[int]
    continents: Mapped[int]
