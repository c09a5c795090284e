"""What every table shares."""

from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey, MetaData, Text
from sqlalchemy.orm import DeclarativeBase, mapped_column

from pbmserv.store.columns import Json, UtcTime


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map = {str: Text, datetime: UtcTime, dict[str, Any]: Json, list[Any]: Json}


def part_of(parent: str, **options: Any) -> Any:
    return mapped_column(ForeignKey(f"{parent}.id", ondelete="CASCADE"), **options)
