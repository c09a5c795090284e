"""The Python API. None of it needs a home, and each part is loaded on first use."""

from typing import TYPE_CHECKING, Any, NamedTuple

from pbmserv.errors import PbmservError
from pbmserv.games import GAMES, MAIN_GAME

if TYPE_CHECKING:
    from pbmserv.engine.game import AnyGame


class Orders(NamedTuple):
    """What `parse` found: orders as canonical lines, refused lines with their reasons, and other lines."""

    read: tuple[str, ...]
    refused: tuple[tuple[str, str], ...]
    ignored: tuple[str, ...]


def parse(text: str, game: str = MAIN_GAME) -> Orders:
    """Read orders as the server would. There is no board, so their legality is not judged.

    Orders for later turns are not `read`, but are named among the `ignored`.
    """
    from pbmserv.engine.notation.framing.framed import Horizon
    from pbmserv.engine.notation.reading import BY_COLOUR, read_orders
    from pbmserv.prose.lines import lines_of

    played = _game_called(game)
    notation = played.notation
    reading = read_orders(lines_of(text), notation, BY_COLOUR, Horizon(turns_ahead=played.turns_ahead))
    ignored = [(line.number, line.text) for line in reading.script.ignored]
    ignored += [(request.number, request.text) for request in reading.requests if not request.is_left_open]
    ignored += reading.framed.remarks(notation)
    return Orders(
        tuple(notation.spell(line.order, BY_COLOUR) for line in reading.script.lines),
        tuple((line.text, line.reason) for line in reading.refused),
        tuple(text for _, text in sorted(ignored, key=lambda line: line[0])),
    )


def adjudicate(position: dict[str, Any]) -> dict[str, Any]:
    """Resolve one position, as `pbmserv adjudicate` does. Raises PbmservError if it is not valid."""
    import msgspec

    plain: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(resolved(position)))
    return plain


def resolved(position: dict[str, Any]) -> dict[str, Any]:
    """A position's result, ready to be written as JSON. It may still hold tuples."""
    from pbmserv.engine.options import RulesError

    try:
        return _game_called(position.get("game", MAIN_GAME)).adjudicate(position)
    except RulesError as error:
        raise PbmservError(str(error)) from error


def suggest(position: dict[str, Any], player: str, seed: str = "") -> str:
    """The bot's orders for a player's whole turn, in a position of `adjudicate`, as text of one order a line.

    The same position and seed give the same orders. Raises PbmservError if the position is not valid.
    """
    from pbmserv.engine.dice import Dice
    from pbmserv.engine.options import RulesError

    game = _game_called(position.get("game", MAIN_GAME))
    if game.suggest is None:
        raise PbmservError(f"the bot of {game.name} cannot be asked for orders")
    try:
        orders = game.suggest(position, player, Dice(str(seed)))
    except RulesError as error:
        raise PbmservError(str(error)) from error
    return "\n".join(game.notation.spell(order, {}) for order in orders)


def verify(record: str) -> None:
    """Replay the JSON of `pbmserv export`. Raises PbmservError at the first difference."""
    from pbmserv.club.records import verification
    from pbmserv.club.records.record import read_record

    verification.verify(read_record(record))


def _game_called(name: object) -> "AnyGame":
    if not isinstance(name, str) or name not in GAMES:
        raise PbmservError(f'"game" must be one of {", ".join(GAMES)}')
    return GAMES[name]
