"""Statements that every mail runs. SQLAlchemy writes their SQL once, and the driver then runs it directly.

Running one through SQLAlchemy costs several times what SQLite takes for it.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar, cast

from sqlalchemy import ClauseElement, ColumnDefault, Dialect, Insert, Select, exc, inspect
from sqlalchemy.orm import Mapper, Session
from sqlalchemy.orm.attributes import instance_state, manager_of_class
from sqlalchemy.sql.compiler import SQLCompiler

from pbmserv.store.tables import Base

Row = TypeVar("Row", bound=Base)
Values = Mapping[str, Any]
# Each column or parameter that the driver has in another form, by its place, with what converts it.
Conversions = list[tuple[int, Callable[[Any], Any]]]


class _Result(NamedTuple):
    rows: list[list[Any]]
    changed: int
    # Of a new row, if it is not among the rows.
    number: int


class Statement:
    """A statement whose parameters are all plain: none is a list for `IN`."""

    def __init__(self, clause: ClauseElement) -> None:
        self._clause = clause
        self._compiled: dict[tuple[str, ...], _Compiled] = {}

    def run(self, session: Session, *values: Values) -> int:
        """Run it for each set of values, all with the same names. Returns how many rows that changed."""
        return self._execute(session, values).changed

    def add(self, session: Session, values: Values) -> int:
        """Run an INSERT, and return the number that the database gave its row."""
        result = self._execute(session, [values])
        return result.rows[0][0] if result.rows else result.number

    def rows(self, session: Session, values: Values) -> list[list[Any]]:
        return self._execute(session, [values]).rows

    def _execute(self, session: Session, values: Sequence[Values]) -> _Result:
        connection = session.connection()
        dialect = connection.dialect
        if (compiled := self._compiled.get(key := (dialect.name, *values[0]))) is None:
            compiled = self._compiled[key] = _Compiled(self._clause, dialect, list(values[0]))
        sql, is_many = compiled.sql, len(values) > 1
        given = list(map(compiled.parameters, values)) if is_many else compiled.parameters(values[0])
        try:
            cursor = connection.connection.cursor()
            # Whoever watches the engine's SQL sees this too.
            if watchers := connection.engine.dispatch.before_cursor_execute:
                watchers(connection, cursor, sql, given, None, is_many)
            (cursor.executemany if is_many else cursor.execute)(sql, given)
            rows = list(map(list, cursor.fetchall())) if cursor.description else []
        except dialect.loaded_dbapi.Error as error:
            raise exc.DBAPIError.instance(sql, None, error, dialect.loaded_dbapi.Error) from error
        for row in rows:
            _convert(row, compiled.results)
        return _Result(rows, cursor.rowcount, getattr(cursor, "lastrowid", 0))


class Query(Generic[Row]):
    """A SELECT of one table's whole rows, as objects of the session. It loads none of their relationships."""

    def __init__(self, query: Select[Row]) -> None:
        self._query = query

    def all(self, session: Session, **values: Any) -> list[Row]:
        if session.autoflush:
            session.flush()
        table, names, key_of, statement = self._parts
        known = session.identity_map
        # Only the ORM knows how to bring an object up to date.
        if table in [key[0] for key in known.keys()]:  # noqa: SIM118 (it is no dict)
            return list(session.scalars(self._query, values).unique())
        found = []
        for row in statement.rows(session, values):
            # As the ORM's own loader does it. `make_transient_to_detached` and `add` would undo the gain.
            found.append(loaded := row_of(table, zip(names, row, strict=True)))
            state = instance_state(loaded)
            state.key, state.session_id = key_of(row), session.hash_key
            known.add(state)
        return found

    def first(self, session: Session, **values: Any) -> Row | None:
        return next(iter(self.all(session, **values)), None)

    @cached_property
    def _parts(self) -> tuple[type[Row], list[str], Callable[[list[Any]], Any], Statement]:
        mapper: Mapper[Row] = inspect(self._query.column_descriptions[0]["entity"])
        columns = mapper.local_table.columns
        places = [columns.keys().index(column.name) for column in mapper.primary_key]

        def key_of(row: list[Any]) -> Any:
            return mapper.identity_key_from_primary_key(tuple(map(row.__getitem__, places)))

        mapper.registry.configure()
        return mapper.class_, columns.keys(), key_of, Statement(self._query.with_only_columns(*columns))


def row_of(table: type[Row], columns: Values | Iterable[tuple[str, Any]]) -> Row:
    """An object for a row that is stored already, so that none of its columns counts as changed."""
    row = manager_of_class(table).new_instance()
    vars(row).update(columns)
    return row


class _Compiled:
    """A statement for one kind of database and, if it writes, for one set of columns."""

    def __init__(self, clause: ClauseElement, dialect: Dialect, given: list[str]) -> None:
        compiled = cast("SQLCompiler", clause.compile(dialect=dialect, column_keys=given))
        binds = {name: bind for bind, name in compiled.bind_names.items()}
        self.sql, self._is_positional = compiled.string, compiled.positional
        self._names = list(compiled.positiontup or binds)
        self._usual = {name: bind.value for name, bind in binds.items() if not bind.required}
        if isinstance(clause, Insert):
            for column in clause.table.columns:
                if isinstance(column.default, ColumnDefault) and column.default.is_scalar:
                    self._usual[column.name] = column.default.arg
        types = [binds[name].type.dialect_impl(dialect) for name in self._names]
        self._conversions = _conversions(each.bind_processor(dialect) for each in types)
        columns = clause.selected_columns if isinstance(clause, Select) else ()
        types = [column.type.dialect_impl(dialect) for column in columns]
        self.results = _conversions(each.result_processor(dialect, None) for each in types)

    def parameters(self, values: Values) -> Any:
        row = list(map({**self._usual, **values}.__getitem__, self._names))
        _convert(row, self._conversions)
        return tuple(row) if self._is_positional else dict(zip(self._names, row, strict=True))


def _conversions(converters: Iterable[Callable[[Any], Any] | None]) -> Conversions:
    return [(place, convert) for place, convert in enumerate(converters) if convert]


def _convert(row: list[Any], conversions: Conversions) -> None:
    for place, convert in conversions:
        if row[place] is not None:
            row[place] = convert(row[place])
