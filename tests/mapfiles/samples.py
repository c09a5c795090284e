"""Small maps in each format, made for these tests."""

import random
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from PIL import Image, ImageDraw

from pbmserv.mapfiles.files import Bundle, File
from pbmserv.mapfiles.reading import read_map

DOMINATION = """; Six lands in two rows
name The Vale

[files]
pic vale_pic.png
map vale_map.gif
crd vale.cards

[continents]
High_Fells 3 yellow
Low_Meadows 2

[countries]
1 Ashby 1 50 40
2 Birkwood 1 150 40
3 Crow's_Nest 1 250 40
4 Dürrenmoos 2 50 120
5 Elm/Ford 2 150 120
6 Fenwick 2 250 120

[borders]
1 2 4
2 1 3 5
3 2 6
4 1 5
5 2 4 6
6 3 5
"""

CONQUEST = """[Map]
author=A. Tester
image=vale.bmp
wrap=no

[Continents]
High Fells=3
Low Meadows=2

[Territories]
Ashby,50,40,High Fells,Birkwood,Dürrenmoos
Birkwood,150,40,High Fells,Ashby,Crow's Nest,Elm/Ford
Crow's Nest,250,40,High Fells,Birkwood,Fenwick

Dürrenmoos,50,120,Low Meadows,Ashby,Elm/Ford
Elm/Ford,150,120,Low Meadows,Birkwood,Dürrenmoos,Fenwick
Fenwick,250,120,Low Meadows,Crow's Nest,Elm/Ford
"""

TOML = """title = "The Vale"

[continents]
HF = { name = "High Fells", bonus = 3 }
LM = { name = "Low Meadows", bonus = 2 }

[territories]
ashb = { name = "Ashby", continent = "HF", at = [50, 40], borders = ["bir", "dur"] }
bir = { name = "Birkwood", continent = "HF", at = [150, 40], borders = ["ashb", "cro", "elm"] }
cro = { name = "Crow's Nest", continent = "HF", at = [250, 40], borders = ["bir", "fen"] }
dur = { name = "Dürrenmoos", continent = "LM", at = [50, 120], borders = ["ashb", "elm"] }
elm = { name = "Elm/Ford", continent = "LM", at = [150, 120], borders = ["bir", "dur", "fen"] }
fen = { name = "Fenwick", continent = "LM", at = [250, 120], borders = ["cro", "elm"] }
"""

CELLS = [
    (10 + 100 * (at % 3), 5 + 80 * (at // 3), 107 + 100 * (at % 3), 82 + 80 * (at // 3)) for at in range(6)
]


def saved(picture, kind):
    stream = BytesIO()
    picture.save(stream, kind)
    return stream.getvalue()


def grey_picture():
    """The vale's regions for Domination, with a palette whose indices are not its grey levels."""
    picture = Image.new("P", (320, 170), 0)
    picture.putpalette([level for level in (255, 6, 5, 4, 3, 2, 1) for _ in range(3)])
    for number, cell in enumerate(CELLS, 1):
        ImageDraw.Draw(picture).rectangle(cell, 7 - number)
    return saved(picture, "GIF")


def walled_picture():
    """The vale's regions for Conquest."""
    picture = Image.new("RGB", (320, 170), "navy")
    for cell in CELLS:
        ImageDraw.Draw(picture).rectangle(cell, "white", "black")
    return saved(picture, "BMP")


def zipped(files, method=ZIP_DEFLATED):
    stream = BytesIO()
    with ZipFile(stream, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def read(content, beside=None):
    main = File.holding("vale.map", content.encode() if isinstance(content, str) else content)
    return read_map(Bundle(main, [File.holding(name, data) for name, data in (beside or {}).items()]))


def grid(names, across=4, one_way=()):
    """A Domination map with these names in rows, and a continent to every two rows.

    A pair of numbers in `one_way` can be crossed only from the first.
    """
    count = len(names)
    lines = [
        "[continents]",
        *(f"Band_{chr(65 + row)} 2" for row in range(-(-count // (2 * across)))),
        "[countries]",
    ]
    for at, name in enumerate(names):
        x, y = 30 + 50 * (at % across), 30 + 40 * (at // across)
        lines.append(f"{at + 1} {name.replace(' ', '_')} {at // (2 * across) + 1} {x} {y}")
    lines.append("[borders]")
    for at in range(count):
        beside = [other for other in (at - 1, at + 1) if other // across == at // across]
        near = [other + 1 for other in (*beside, at - across, at + across) if 0 <= other < count]
        lines.append(
            " ".join(map(str, [at + 1, *(other for other in near if (other, at + 1) not in one_way)]))
        )
    return "\n".join(lines) + "\n"


def numbered(count):
    return [f"Territory{number:02}" for number in range(1, count + 1)]


ODD = grid(["<script>x</script>", "To", "12", "Rath/Heumar", "Territory36", "Territory36!"], across=3)


def largest(name="Province {}".format):
    """A Conquest map at the limit of 255 territories: a rough honeycomb, in 15 continents."""
    rng, cells = random.Random(1), [(x, y) for y in range(15) for x in range(17)]
    names = {cell: name(number) for number, cell in enumerate(cells, 1)}
    lines = ["[Map]", "[Continents]", *(f"Realm {chr(65 + at)}=8" for at in range(15)), "[Territories]"]
    for x, y in cells:
        aside = x + (1 if y % 2 else -1)
        around = (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1), (aside, y - 1), (aside, y + 1)
        at = 30 + 44 * x + 22 * (y % 2) + rng.randint(-13, 13), 30 + 38 * y + rng.randint(-13, 13)
        fields = names[x, y], *at, f"Realm {chr(65 + y // 3 * 3 + x // 6)}"
        lines.append(",".join(map(str, (*fields, *(names[cell] for cell in around if cell in names)))))
    return "\n".join(lines) + "\n"
