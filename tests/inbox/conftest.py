from tests.commands.conftest import (  # noqa: F401
    change_settings,
    club,
    configure,
    one_server,
    reused,
    site,
    table,
)
