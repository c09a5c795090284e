"""Imagines how the other players might move."""

from pbmserv.engine.dice import Dice
from pbmserv.engine.view import Side
from pbmserv.games.simrisk.easy_bot.survey import Survey

GUESSES = 12
# Out of ten.
_STANDS_STILL = 3
_GOES_ALL_IN = 5


def opposition(survey: Survey, luck: Dice) -> dict[str, list[int]]:
    """For each territory, the largest hostile force that it holds in each guess, smallest first."""
    stacks = [code for code in survey.board if survey.is_hostile(code) and survey.armies[code] > 1]
    targets = {code: _targets(survey, code) for code in stacks}
    garrisons = {
        (code, owner): survey.armies[code] for code, owner in survey.owners.items() if owner != survey.side
    }
    largest = {code: [0] * GUESSES for code in survey.map.territories}
    for guess in range(GUESSES):
        forces = dict(garrisons)
        for code in stacks:
            if luck.below(10) >= _STANDS_STILL:
                _imagine_march(survey, code, targets[code], forces, luck)
        for (code, _), size in forces.items():
            largest[code][guess] = max(largest[code][guess], size)
    return {code: sorted(sizes) for code, sizes in largest.items()}


def _targets(survey: Survey, code: str) -> list[str]:
    """The neighbours that this stack could take, weakest first; behind the lines, those nearer a front."""
    owner, borders = survey.owners[code], survey.map.borders
    foreign = [other for other in borders[code] if survey.owners.get(other) != owner]
    if foreign:
        beatable = [other for other in foreign if survey.armies[other] < survey.armies[code] - 1]
        return sorted(beatable, key=lambda other: survey.armies[other] / survey.worth[other])
    return [
        other for other in borders[code] if any(survey.owners.get(far) != owner for far in borders[other])
    ]


def _imagine_march(
    survey: Survey, source: str, targets: list[str], forces: dict[tuple[str, Side], int], luck: Dice
) -> None:
    owner, spare, open_targets = survey.owners[source], survey.armies[source] - 1, list(targets)
    while spare and open_targets:
        # The lower of two draws favours the weaker targets.
        target = open_targets.pop(min(luck.below(len(open_targets)), luck.below(len(open_targets))))
        all_in = not open_targets or luck.below(10) < _GOES_ALL_IN
        count = spare if all_in else min(spare, survey.armies[target] + 1)
        forces[source, owner] -= count
        forces[target, owner] = forces.get((target, owner), 0) + count
        spare -= count
