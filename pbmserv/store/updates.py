"""A short cut past the ORM's flush, whose sorting of relationships is a sixth of an order mail's cost."""

from functools import cache
from typing import Any

from sqlalchemy import Update, bindparam, inspect, update
from sqlalchemy.orm import Mapper, Session


def write_plain_updates(session: Session) -> None:
    """Write changed columns before a commit. If a row is new, deleted or related anew, the flush does all."""
    if session.new or session.deleted:
        return
    states = [inspect(row) for row in session.dirty]
    changes = [(state, _attributes(state.mapper) - state.unmodified) for state in states]
    if not all(changed <= _plain_columns(state.mapper) for state, changed in changes):
        return
    alike: dict[tuple[Mapper[Any], frozenset[str]], list[dict[str, Any]]] = {}
    # In the order of the keys, so that two workers take their locks alike.
    for state, changed in sorted(changes, key=lambda change: (change[0].class_.__name__, change[0].identity)):
        key = {f"key_{place}": value for place, value in enumerate(state.identity)}
        if values := {name: state.dict[name] for name in changed}:
            alike.setdefault((state.mapper, changed), []).append(key | values)
    for (mapper, _), rows in alike.items():
        session.connection().execute(_update_of(mapper), rows)
    session.expunge_all()


@cache
def _attributes(mapper: Mapper[Any]) -> frozenset[str]:
    return frozenset(mapper.attrs.keys())


@cache
def _plain_columns(mapper: Mapper[Any]) -> frozenset[str]:
    return frozenset(column.name for column in mapper.columns if not column.primary_key)


@cache
def _update_of(mapper: Mapper[Any]) -> Update:
    keys = (column == bindparam(f"key_{place}") for place, column in enumerate(mapper.primary_key))
    return update(mapper).where(*keys)
