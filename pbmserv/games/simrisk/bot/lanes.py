"""A count for each imagined turn, side by side in one integer, so that one addition serves them all.

The top bit of each lane is spare. *Flags* are only those bits, set in the lanes where something holds.
"""


class Lanes:
    def __init__(self, count: int, largest: int) -> None:
        self.count = count
        # Wide enough for the sum of all lanes, with its sign.
        self.width = (count * largest).bit_length() + 2
        self.top = self.width - 1
        self.full = (1 << self.width) - 1
        self.ones = sum(1 << lane * self.width for lane in range(count))
        self.all = self.ones << self.top

    def at_least(self, first: int, second: int) -> int:
        """Flags for the lanes in which the first is no less than the second."""
        return (self.all + first - second) & self.all

    def where(self, flags: int, counts: int) -> int:
        """The counts in the flagged lanes, and zero in the others."""
        return counts & (flags - (flags >> self.top))

    def excess(self, first: int, second: int) -> int:
        """By how much the first is the greater in each lane, or zero."""
        raised = self.all + first - second
        return self.where(raised & self.all, raised)

    def greater(self, first: int, second: int) -> int:
        return second + self.excess(first, second) if first and second else first or second

    def lesser(self, first: int, second: int) -> int:
        return first - self.excess(first, second)

    def one(self, counts: int, lane: int) -> int:
        return counts >> lane * self.width & self.full
