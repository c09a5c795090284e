"""A short cut past the ORM's flush, whose sorting of relationships is a sixth of an order mail's cost."""

from functools import cache
from typing import Any

from sqlalchemy import bindparam, update
from sqlalchemy.orm import InstanceState, Mapper, Session
from sqlalchemy.orm.attributes import instance_state

from pbmserv.store.prepared import Statement


def write_plain_updates(session: Session) -> None:
    """Write changed columns before a commit. If a row is new, deleted or related anew, the flush does all."""
    if session.new or session.deleted:
        return
    changes = [(state, _changed(state)) for state in map(instance_state, session.dirty)]
    if not all(changed <= _plain_columns(state.mapper) for state, changed in changes):
        return
    alike: dict[tuple[Mapper[Any], frozenset[str]], list[dict[str, Any]]] = {}
    # In the order of the keys, so that two workers take their locks alike.
    for state, changed in sorted(changes, key=lambda change: (change[0].class_.__name__, change[0].identity)):
        key = {f"key_{place}": value for place, value in enumerate(state.identity or ())}
        if values := {name: state.dict[name] for name in sorted(changed)}:
            alike.setdefault((state.mapper, changed), []).append(key | values)
    for (mapper, _), rows in alike.items():
        _update_of(mapper).run(session, *rows)
    session.expunge_all()


def _changed(state: InstanceState[Any]) -> frozenset[str]:
    """Writing a column as it was would still rewrite its indexes."""
    now, plain = state.dict, _plain_columns(state.mapper)
    return frozenset(
        name for name, old in state.committed_state.items() if name not in plain or now[name] != old
    )


@cache
def _plain_columns(mapper: Mapper[Any]) -> frozenset[str]:
    return frozenset(column.name for column in mapper.columns if not column.primary_key)


@cache
def _update_of(mapper: Mapper[Any]) -> Statement:
    keys = (column == bindparam(f"key_{place}") for place, column in enumerate(mapper.primary_key))
    return Statement(update(mapper).where(*keys))
