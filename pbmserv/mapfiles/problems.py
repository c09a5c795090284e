"""Why a map is refused, and the limits past which it is."""

from typing import NamedTuple

from pbmserv.errors import PbmservError

MIB = 1024 * 1024
LARGEST_TEXT = MIB // 2
LARGEST_PICTURE = 8 * MIB
MOST_PIXELS = 4_000_000
LARGEST_ZIP = 24 * MIB
MOST_ZIPPED_FILES = 100
_MOST_TOLD = 8


class Problem(NamedTuple):
    """What is wrong with a map. It has no line if it is the file as a whole."""

    line: int | None
    cause: str
    mend: str

    def __str__(self) -> str:
        return f"{f'line {self.line}: ' if self.line else ''}{self.cause}; {self.mend}"


class MapError(PbmservError):
    """A map that cannot be played, with the first few of its problems."""

    def __init__(self, *problems: Problem) -> None:
        self.problems = sorted(problems, key=lambda problem: problem.line or 0)[:_MOST_TOLD]
        untold = len(problems) - len(self.problems)
        self.lines = [*map(str, self.problems), *[f"and {untold} more"] * (untold > 0)]
        super().__init__("\n".join(self.lines))


def refusal(line: int | None, cause: str, mend: str) -> MapError:
    return MapError(Problem(line, cause, mend))
