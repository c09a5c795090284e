"""Makes a large club of a small one on PostgreSQL, by copying all its rows many times."""

from sqlalchemy import func, literal, select, text, true

from pbmserv.store.tables import Base

# No number in the small club is as high.
_SPAN = 100_000
_SHARED = ("site_values", "leases", "folder_cursors", "maps", "map_names")
_OWN_NUMBERS = ("id", "board_id")
_OWN_WORDS = (
    *("accounts.name", "addresses.address", "invitations.address", "offers.message_id", "offers.subject"),
    *("seasons.name", "tokens.token", "outbox.message_id", "received_mail.key", "allowances.name"),
)
# They would fill a gigabyte, and nothing reads a copy's.
_LEFT_EMPTY = ("log_entries.entry",)


def multiply(server, times):
    """Each copy has its own players, boards, ladder games, seasons, offers, tokens and sent mail."""
    copies = func.generate_series(1, times - 1).table_valued("copy").render_derived()

    def copied(column):
        if column.foreign_keys or column.name in _OWN_NUMBERS:
            return column + copies.c.copy * _SPAN
        if str(column) in _OWN_WORDS:
            return func.concat(column, ".", copies.c.copy)
        return literal("") if str(column) in _LEFT_EMPTY else column

    with server.database.engine.begin() as connection:
        # Checking each foreign key would take most of the time.
        connection.execute(text("SET LOCAL session_replication_role = replica"))
        for table in Base.metadata.sorted_tables:
            if table.name not in _SHARED:
                rows = select(*map(copied, table.columns)).select_from(table.join(copies, true()))
                connection.execute(table.insert().from_select(table.columns.keys(), rows))
    with server.database.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        # As the database would do by itself, and otherwise in the middle of the measuring.
        connection.execute(text("VACUUM ANALYZE"))
        connection.execute(text("CHECKPOINT"))
