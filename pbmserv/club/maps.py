"""The club's maps. A name can be removed or given anew, but a map that has been played is kept."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import NamedTuple

import msgspec
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from pbmserv.club.context import Context, PlayError
from pbmserv.engine.maps import GameMap, add_map, is_at_hand, load_map, map_files, name_in
from pbmserv.engine.maps.choosing import NAME, SHIPPED, USUAL_MAP, map_of, needs_turn_limit
from pbmserv.engine.maps.players import PlayerMap
from pbmserv.engine.options import Options, OptionValue
from pbmserv.store.columns import to_json
from pbmserv.store.tables import Account, MapName, StoredMap

MOST_MAPS_A_MEMBER = 10
MOST_MAPS = 500
SHORTEST_TURN_LIMIT = 60
# Words that would be misread after `map` or `-map`.
_NO_NAMES = frozenset({"add", "remove", "list", "please", "true", "false"})


class Listed(NamedTuple):
    """A map that a new board may choose."""

    name: str
    title: str
    territories: int
    continents: int
    # The userid of the member who added it.
    owner: str | None = None


def listed_maps(session: Session) -> list[Listed]:
    """Those that ship, and then the club's own by name."""
    shipped = [
        Listed(each.name, each.title, len(each.territories), len(each.continents))
        for each in map(load_map, SHIPPED)
    ]
    columns = MapName.name, MapName.title, MapName.territories, MapName.continents, Account.name
    rows = session.execute(select(*columns).outerjoin(Account).order_by(MapName.name))
    return [*shipped, *(Listed(*row) for row in rows if row[0] not in SHIPPED)]


def add(context: Context, typed: str, source: PlayerMap, owner: Account | None) -> GameMap:
    """Give a map a name. Whoever may remove the map that has that name may replace it. Raises PlayError."""
    session, name = context.session, checked_name(typed)
    old = session.get(MapName, name)
    if old and not _may_change(owner, old):
        raise PlayError(f"The club already has a map called {name}. Choose another name.")
    if old is None:
        _require_room(session, owner)
    else:
        remove(context, name, owner)
    _store(session, source)
    counts = {"territories": len(source.territories), "continents": len(source.continents)}
    owner_id = old.owner_id if old else owner and owner.id
    session.add(
        MapName(
            name=name, hash=source.hash, owner_id=owner_id, added_at=context.now, title=source.title, **counts
        )
    )
    session.flush()
    return add_map(name, source)


def remove(context: Context, typed: str, asker: Account | None) -> str:
    """Take a name off the list, and give it. No asker is the operator. Raises PlayError."""
    session, name = context.session, name_typed(typed)
    row = session.get(MapName, name) if re.fullmatch(NAME, name) else None
    if row is None:
        raise (
            PlayError(f"The map {name} ships with the server, and stays.")
            if name in SHIPPED
            else _unknown(session, name)
        )
    if not _may_change(asker, row):
        raise PlayError(f"Only whoever added {name}, or an admin, can remove it.")
    session.delete(row)
    session.flush()
    stored = session.get_one(StoredMap, row.hash, with_for_update=True, populate_existing=True)
    if not stored.is_played and not session.scalar(select(MapName.name).filter_by(hash=row.hash).limit(1)):
        session.delete(stored)
        session.flush()
    return name


def name_typed(text: str) -> str:
    """`middle-sea` for `Middle Sea`, and for the name of its file."""
    return "-".join(re.sub(r"\.(?:map|toml|zip)$", "", text.lower()).strip("\"'“”‘’.").split())


def checked_name(typed: str) -> str:
    name = name_typed(typed)
    if name in _NO_NAMES:
        raise PlayError(f'A map cannot be called "{name}", which means something else. Choose another name.')
    if not re.fullmatch(NAME, name):
        raise PlayError("A map's name has up to 32 plain letters, digits and hyphens, such as middle-sea.")
    if name in map_files():
        raise PlayError(f"The map {name} ships with the server. Choose another name, such as {name}2.")
    return name


def named(session: Session, name: str) -> GameMap:
    """The map that has this name now, or this key. Raises PlayError."""
    if name in SHIPPED:
        return load_map(name)
    bare, _, digest = name.partition("@")
    if re.fullmatch(NAME, bare) and not digest and (row := session.get(MapName, bare)):
        digest = row.hash
    if not re.fullmatch("[0-9a-f]+", digest) or not session.scalar(
        select(StoredMap.hash).filter_by(hash=digest)
    ):
        raise _unknown(session, bare)
    return ready(session, f"{bare}@{digest}")


def ready(session: Session, key: str) -> GameMap:
    """A board's map, made known to the rules."""
    if not is_at_hand(key):
        stored = session.get_one(StoredMap, key.partition("@")[2])
        add_map(name_in(key), msgspec.json.decode(stored.definition, type=PlayerMap))
    return load_map(key)


def key_of(session: Session, options: Options) -> str | None:
    """The key of the map that a board's options choose, if they do. The rules then know that map."""
    return ready(session, str(key)).name if (key := options.get("map")) else None


def settled(session: Session, values: Options) -> dict[str, OptionValue]:
    """A new board's terms, with its map's key for its name, and a turn limit if that map needs one."""
    name = str(values.get("map") or USUAL_MAP)
    if name == USUAL_MAP:
        return dict(values)
    game_map = named(session, name)
    is_endless = needs_turn_limit(game_map) and not values.get("turns")
    limit = {"turns": max(SHORTEST_TURN_LIMIT, len(game_map.territories))} if is_endless else {}
    return {**values, "map": game_map.name, **limit}


def keep(session: Session, options: Options) -> None:
    """Store the map of a new board for good. The rules must know it already."""
    if source := map_of(options).source:
        _store(session, source).is_played = True


def _store(session: Session, source: PlayerMap) -> StoredMap:
    stored = session.get(StoredMap, source.hash, with_for_update=True)
    if stored is None:
        session.add(stored := StoredMap(hash=source.hash, definition=to_json(source)))
        session.flush()
    return stored


def _may_change(asker: Account | None, row: MapName) -> bool:
    return asker is None or asker.is_admin or asker.id == row.owner_id


def _require_room(session: Session, owner: Account | None) -> None:
    if (session.scalar(select(func.count()).select_from(MapName)) or 0) >= MOST_MAPS:
        raise PlayError(f"The club has {MOST_MAPS} maps, which is the most. One must be removed first.")
    his: Sequence[str] = (
        session.scalars(select(MapName.name).filter_by(owner_id=owner.id)).all() if owner else ()
    )
    if len(his) >= MOST_MAPS_A_MEMBER:
        raise PlayError(
            f"You have added {MOST_MAPS_A_MEMBER} maps, which is the most for a member. "
            f'Remove one first, as in "map remove {min(his)}".'
        )


def _unknown(session: Session, name: str) -> PlayError:
    near = get_close_matches(name[:30], [each.name for each in listed_maps(session)], n=1)
    hint = f" Did you mean {near[0]}?" if near else ""
    return PlayError(f'There is no map "{name[:32]}".{hint} "maps" lists them.')
