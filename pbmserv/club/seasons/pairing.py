"""Shares players out among boards, so that they meet again as seldom as possible."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations
from random import Random

# The boards of one round, each with its players' numbers.
Round = list[list[int]]

# How many exchanges of two players a search may weigh. It stops sooner when nothing is left to mend.
_MOST_WEIGHED = 300_000
# For how many exchanges two players may not be exchanged again, so that the search leaves a dead end.
_BARRED_FOR = (4, 40)
_FAULTS_A_STEP = 10
# A small board shares its points among fewer, so each should have his turn there. But meetings matter more.
_MEETING_WEIGHT = 1000


def board_sizes(players: int, seats: int) -> list[int]:
    """The larger come first. None has more than `seats`, but for one board of three among pairs."""
    boards = min(-(-players // seats), players // 2)
    return [(players + boards - 1 - index) // boards for index in range(boards)]


def in_order(players: Sequence[int], seats: int) -> Round:
    """The first at one board, the next at another, and so on."""
    waiting = iter(players)
    return [[next(waiting) for _ in range(size)] for size in board_sizes(len(players), seats)]


def plan(players: Sequence[int], seats: int, rounds: int, played: Iterable[Round], seed: str) -> list[Round]:
    """The rounds to come. They are planned together, since a good round can leave no good one to follow."""
    chance = Random(seed)
    drawn = chance.sample(players, len(players))
    search = _Search(drawn, _rotations(len(drawn), seats, rounds), played, chance)
    return [[[drawn[each] for each in board] for board in boards] for boards in search.best()]


def _rotations(players: int, seats: int, rounds: int) -> list[Round]:
    """Stand the players in rows, and move each row on at its own pace. For many sizes that is perfect."""
    boards = len(board_sizes(players, seats))
    rotations: list[Round] = [[[] for _ in range(boards)] for _ in range(rounds)]
    for number, seated in enumerate(rotations):
        for player in range(players):
            row, column = divmod(player, boards)
            seated[(column + row * number) % boards].append(player)
    if rounds > boards and players == boards * boards:
        rotations[boards] = in_order(range(players), boards)
    return rotations


class _Search:
    """A tabu search, with players numbered from 0. To meet again after N meetings costs N squared."""

    def __init__(
        self, players: Sequence[int], rounds: list[Round], played: Iterable[Round], chance: Random
    ) -> None:
        self._rounds, self._chance = rounds, chance
        self._met = [[0] * len(players) for _ in players]
        self._at_small_boards = Counter(dict.fromkeys(range(len(players)), 0))
        self._barred_until: dict[tuple[int, int, int], int] = {}
        numbers = {player: number for number, player in enumerate(players)}
        for boards in played:
            self._count(boards, numbers)
        for boards in rounds:
            self._count(boards, {number: number for number in numbers.values()})
        self._cost = self._exchanges = self._weighed = 0

    def best(self) -> list[Round]:
        best, lowest = self._copy(), self._cost
        while self._weighed < _MOST_WEIGHED and len(self._rounds[0]) > 1 and (faults := self._faults()):
            self._mend_one(faults, lowest)
            if self._cost < lowest:
                best, lowest = self._copy(), self._cost
        return best

    def _count(self, boards: Round, numbers: dict[int, int]) -> None:
        largest = max(map(len, boards))
        for board in boards:
            present = [numbers[player] for player in board if player in numbers]
            self._at_small_boards.update(present if len(board) < largest else ())
            for one, other in combinations(present, 2):
                self._met[one][other] += 1
                self._met[other][one] += 1

    def _copy(self) -> list[Round]:
        return [[list(board) for board in boards] for boards in self._rounds]

    def _faults(self) -> list[tuple[int, list[int], int]]:
        """The round and board of each who meets someone twice, or has had too many small boards."""
        fewest, faults = min(self._at_small_boards.values()), []
        for number, boards in enumerate(self._rounds):
            largest = max(map(len, boards))
            for board in boards:
                for player in board:
                    is_favoured = len(board) < largest and self._at_small_boards[player] > fewest + 1
                    if is_favoured or max(map(self._met[player].__getitem__, board)) > 1:
                        faults.append((number, board, player))
            self._weighed += len(self._met)
        return faults

    def _mend_one(self, faults: list[tuple[int, list[int], int]], lowest: int) -> None:
        """Make the best exchange that some of these players have, even if it is for the worse."""
        choice, least = None, (0, 0.0)
        for number, board, player in self._chance.sample(faults, min(len(faults), _FAULTS_A_STEP)):
            for there in self._rounds[number]:
                for other in () if there is board else there:
                    change = self._change(player, board, other) + self._change(other, there, player)
                    if len(board) != len(there):
                        change += self._change_of_size(player, other, len(board) < len(there))
                    if choice and change > least[0]:
                        continue
                    move = (number, min(player, other), max(player, other))
                    is_free = (
                        self._barred_until.get(move, 0) <= self._exchanges or self._cost + change < lowest
                    )
                    if is_free and ((rank := (change, self._chance.random())) < least or not choice):
                        choice, least = (move, player, board, other, there), rank
            self._weighed += len(self._met)
        self._exchanges += 1
        if choice:
            move, player, board, other, there = choice
            self._barred_until[move] = self._exchanges + self._chance.randint(*_BARRED_FOR)
            self._cost += least[0]
            self._put(other, board, player, len(board) < len(there))
            self._put(player, there, other, len(there) < len(board))

    def _change(self, leaver: int, board: list[int], comer: int) -> int:
        """What the meetings at a board cost more, with `comer` in the place of `leaver`."""
        leavers, comers = self._met[leaver], self._met[comer]
        change = 0
        for each in board:
            if each != leaver:
                added, spared = comers[each], leavers[each] - 1
                change += added * added - spared * spared
        return _MEETING_WEIGHT * change

    def _change_of_size(self, player: int, other: int, leaves_smaller: bool) -> int:
        leaver, comer = (player, other) if leaves_smaller else (other, player)
        return self._at_small_boards[comer] - self._at_small_boards[leaver] + 1

    def _put(self, comer: int, board: list[int], leaver: int, is_smaller: bool) -> None:
        board.remove(leaver)
        for player, step in ((leaver, -1), (comer, 1)):
            self._at_small_boards[player] += step * is_smaller
            for each in board:
                self._met[player][each] += step
                self._met[each][player] += step
        board.append(comer)
