"""Finds each territory's region in a map's picture. Importing this loads Pillow."""

import re
import warnings
from collections.abc import Sequence
from io import BytesIO

from PIL import Image, ImageChops, ImageFilter

from pbmserv.engine.maps.players import MOST_CORNERS, Outline, Spot
from pbmserv.mapfiles.draft import Draft, quoted
from pbmserv.mapfiles.files import File
from pbmserv.mapfiles.problems import LARGEST_PICTURE, MOST_PIXELS, refusal
from pbmserv.mapfiles.tracing import TooIntricateError, trace

_FORMATS = ("BMP", "GIF", "PNG", "JPEG")
_FAULTS = (OSError, ValueError, SyntaxError, EOFError)
_WHITE = 255
_NEARLY_WHITE = 240
_WHITE_RUN = re.compile(b"\xff+")
_MOST_RUNS = 150_000
# How far from its point a territory's white area is looked for, since a point may lie on a wall.
_REACH = 3
# Regions grow by this many pixels, so that neighbours meet across the line that is drawn between them.
_GROWTH = 2
_LONGEST_SIDE = 1200
# With fewer of its territories than this, a picture is some other map's, or only artwork.
_LEAST_SHARE_FOUND = 0.8


class UnusablePictureError(Exception):
    """The map can be played without it. The text says what is wrong with the picture."""


def opened(file: File) -> Image.Image:
    """A picture of which only the header has been read. Raises MapError if it is past a limit."""
    data = file.content(LARGEST_PICTURE, "save it smaller")
    too_large = refusal(None, f"{quoted(file.name)} has more than {MOST_PIXELS:,} pixels", "scale it down")
    try:
        with warnings.catch_warnings(action="ignore"):
            picture = Image.open(BytesIO(data), formats=_FORMATS)
    except Image.DecompressionBombError as error:
        raise too_large from error
    except _FAULTS as error:
        raise UnusablePictureError("is no BMP, GIF, PNG or JPEG") from error
    if picture.width * picture.height > MOST_PIXELS:
        raise too_large
    return picture


def outlines_in(picture: Image.Image, draft: Draft) -> list[tuple[Outline, ...]]:
    """Each territory's outlines, in the picture's pixels. One that has no region there gets none."""
    try:
        with warnings.catch_warnings(action="ignore"):
            flat = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    except _FAULTS as error:
        raise UnusablePictureError("is damaged") from error
    lands = draft.territories
    try:
        if draft.format == "Domination":
            labels = _by_grey_level(flat, [int(land.key) for land in lands])
        else:
            labels = _by_white_area(flat, [land.at for land in lands])
        step = -(-max(labels.size) // _LONGEST_SIDE)
        size = -(-labels.width // step), -(-labels.height // step)
        traced = trace(_grown(labels.resize(size, Image.Resampling.NEAREST)))
        if sum(len(outline) for outlines in traced.values() for outline in outlines) > MOST_CORNERS:
            raise TooIntricateError
    except TooIntricateError as error:
        raise UnusablePictureError("is too speckled to show regions") from error
    if len(traced) < _LEAST_SHARE_FOUND * len(lands):
        raise UnusablePictureError(f"shows the regions of only {len(traced)} of the {len(lands)} territories")
    return [
        tuple(tuple((x * step, y * step) for x, y in outline) for outline in traced.get(label, ()))
        for label in range(1, len(lands) + 1)
    ]


def _by_grey_level(picture: Image.Image, numbers: Sequence[int]) -> Image.Image:
    """Each pixel's territory, counted from 1, where grey level N is the territory numbered N."""
    red, green, blue, _ = picture.split()
    labels = {number: label for label, number in enumerate(numbers, 1) if number != _WHITE}
    found = blue.point([labels.get(level, 0) for level in range(256)])
    colour = ImageChops.lighter(ImageChops.difference(red, blue), ImageChops.difference(green, blue))
    found.paste(0, mask=colour.point([0, 0, 0, *[255] * 253]))
    return found


def _by_white_area(picture: Image.Image, points: Sequence[Spot | None]) -> Image.Image:
    """Each pixel's territory, counted from 1, where that is the white area about its point."""
    red, green, blue, _ = picture.split()
    darkest = ImageChops.darker(ImageChops.darker(red, green), blue)
    (width, height), white = picture.size, darkest.point([0] * _NEARLY_WHITE + [_WHITE] * 16).tobytes()
    unfilled, labels = bytearray(white), bytearray(len(white))
    runs, shared = 0, set()
    for label, point in enumerate(points, 1):
        start = next((at for at in _around(point, width, height) if white[at]), None)
        if start is not None and labels[start]:
            shared.add(labels[start])
        waiting = [] if start is None else [start]
        while waiting:
            at = waiting.pop()
            if not unfilled[at]:
                continue
            if (runs := runs + 1) > _MOST_RUNS:
                raise TooIntricateError
            row = at - at % width
            left = max(unfilled.rfind(0, row, at) + 1, row)
            right = wall if (wall := unfilled.find(0, at, row + width)) >= 0 else row + width
            unfilled[left:right], labels[left:right] = bytes(right - left), bytes([label]) * (right - left)
            for shift in (-width, width):
                if 0 <= row + shift < len(white):
                    waiting += [
                        run.start() for run in _WHITE_RUN.finditer(unfilled, left + shift, right + shift)
                    ]
    # Where a wall has a gap, the area is nobody's.
    return Image.frombytes("L", picture.size, bytes(labels)).point(
        [0 if n in shared else n for n in range(256)]
    )


def _around(point: Spot | None, width: int, height: int) -> list[int]:
    """The offsets of the pixels about a point, nearest first."""
    if point is None:
        return []
    near = [(dx, dy) for dx in range(-_REACH, _REACH + 1) for dy in range(-_REACH, _REACH + 1)]
    spots = [(point[0] + dx, point[1] + dy) for dx, dy in sorted(near, key=lambda d: d[0] ** 2 + d[1] ** 2)]
    return [y * width + x for x, y in spots if 0 <= x < width and 0 <= y < height]


def _grown(labels: Image.Image) -> Image.Image:
    for _ in range(_GROWTH):
        labels.paste(labels.filter(ImageFilter.MaxFilter(3)), mask=labels.point([255] + [0] * 255))
    return labels
