"""The registry: the one place that knows which games there are, and the only one that imports them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pbmserv.engine.game import AnyGame

MAIN_GAME = "simrisk"


def _simrisk() -> "AnyGame":
    from pbmserv.games.simrisk import GAME

    return GAME


def _risk() -> "AnyGame":
    from pbmserv.games.risk import GAME

    return GAME


def _junior() -> "AnyGame":
    from pbmserv.games.junior import GAME

    return GAME


class _Registry(Mapping[str, "AnyGame"]):
    """Loads a game when it is first asked for, so that a mail pays for no game but its own."""

    def __init__(self, **loaders: Callable[[], "AnyGame"]) -> None:
        self._loaders = {name: cache(load) for name, load in loaders.items()}

    def __getitem__(self, name: str) -> "AnyGame":
        return self._loaders[name]()

    def __contains__(self, name: object) -> bool:
        return name in self._loaders

    def __iter__(self) -> Iterator[str]:
        return iter(self._loaders)

    def __len__(self) -> int:
        return len(self._loaders)


GAMES = _Registry(simrisk=_simrisk, risk=_risk, junior=_junior)


def game_on(name: str, map_key: str | None) -> "AnyGame":
    """A game whose notation knows the names of this map or, with none, of its usual one."""
    game = GAMES[name]
    return replace(game, notation=game.notation.on_map(map_key)) if map_key else game
