"""What a map's borders allow. Each function takes, for every place, the places that it leads to."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from typing import TypeVar

Place = TypeVar("Place", bound=Hashable)
Borders = Mapping[Place, Collection[Place]]


def steps_from(start: Place, neighbours: Callable[[Place], Iterable[Place]]) -> dict[Place, int]:
    """The fewest steps to each place that can be reached."""
    steps = {start: 0}
    queue = [start]
    for place in queue:
        for neighbour in neighbours(place):
            if neighbour not in steps:
                steps[neighbour] = steps[place] + 1
                queue.append(neighbour)
    return steps


def reversed_borders(borders: Borders[Place]) -> dict[Place, tuple[Place, ...]]:
    """For every place, those that lead to it."""
    entrances: dict[Place, list[Place]] = {place: [] for place in borders}
    for place, others in borders.items():
        for other in others:
            entrances[other].append(place)
    return {place: tuple(others) for place, others in entrances.items()}


def either_way(borders: Borders[Place]) -> dict[Place, tuple[Place, ...]]:
    """For every place, those that it leads to or that lead to it."""
    entrances = reversed_borders(borders)
    return {place: tuple(dict.fromkeys((*others, *entrances[place]))) for place, others in borders.items()}


def pairs(borders: Borders[Place]) -> list[tuple[Place, Place]]:
    """Each border once. One that is one-way has its source first."""
    rank = {place: rank for rank, place in enumerate(borders)}
    return [
        (place, other)
        for place, others in borders.items()
        for other in others
        if rank[place] < rank[other] or place not in borders[other]
    ]


def one_way(borders: Borders[Place]) -> list[tuple[Place, Place]]:
    return [(place, other) for place, other in pairs(borders) if place not in borders[other]]


def pieces(borders: Borders[Place], places: Collection[Place]) -> list[list[Place]]:
    """These places in the groups that borders join, whichever way they run. The largest is first."""
    near, left, found = either_way(borders), set(places), []
    for place in places:
        if place in left:
            found.append(
                list(steps_from(place, lambda here: (there for there in near[here] if there in left)))
            )
            left.difference_update(found[-1])
    return sorted(found, key=len, reverse=True)


def out_of_reach(borders: Borders[Place]) -> tuple[Place, Place] | None:
    """A place, and another to which no way leads from it, if there are such."""
    first = next(iter(borders))
    onward = steps_from(first, borders.__getitem__)
    back = steps_from(first, reversed_borders(borders).__getitem__)
    for place in borders:
        if place not in onward:
            return first, place
        if place not in back:
            return place, first
    return None
