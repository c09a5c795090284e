from tests.club.conftest import cheap_headers  # noqa: F401
from tests.commands.conftest import (  # noqa: F401
    change_settings,
    cheap_hashing,
    club,
    configure,
    one_server,
    reused,
    site,
    table,
)
