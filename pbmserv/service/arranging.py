"""Moves seasons and ladders on: at every tick, and at once when a mail ends a board or frees a seat."""

from collections.abc import Callable
from functools import partial

from pbmserv.club.boards import arranged, deadlines
from pbmserv.club.context import Context
from pbmserv.club.seasons import ladder, rounds
from pbmserv.service.held import alert_operator, contained

Job = Callable[[Context], None]


def due(context: Context) -> list[Job]:
    seasons = [
        (f"season {number}", partial(rounds.run_due, number=number)) for number in rounds.due(context.session)
    ]
    ladders = [(f"the ladder of {game}", partial(ladder.run_due, game=game)) for game in ladder.due(context)]
    return [partial(_run, name, job) for name, job in (*seasons, *ladders)]


def follow_up(context: Context) -> None:
    """Call it last in a mail's transaction. A fault here undoes nothing that the mail did."""
    if any(map(arranged.gives_work, context.locked.values())):
        deadlines.set_wake_times(context)
        with contained(context, "following up a board"):
            for job in due(context):
                job(context)


def _run(name: str, job: Job, context: Context) -> None:
    with contained(context, f"running {name}"):
        job(context)
        return
    alert_operator(context, "Games cannot be arranged", f"Running {name} raised. The log has the cause.")
