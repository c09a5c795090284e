"""A mail as blocks of plain text, from which both its text and its HTML are made.

Queued mail holds blocks as JSON, so their names and fields are a stored format.
"""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct


class Heading(Struct, frozen=True, tag="Heading"):
    text: str


class Paragraph(Struct, frozen=True, tag="Paragraph"):
    text: str


class Callout(Struct, frozen=True, tag="Callout"):
    """The one thing that the reader must not miss."""

    text: str
    alarm: bool = False


class Item(Struct, frozen=True):
    """One bullet. `colour` puts that seat's badge before the text in HTML."""

    text: str
    colour: str | None = None


class Bullets(Struct, frozen=True, tag="Bullets"):
    items: Sequence[Item]


class Verbatim(Struct, frozen=True, tag="Verbatim"):
    """Orders, examples and users' words. Each line is printed behind `| `, so none is read back."""

    lines: Sequence[str]


class Row(Struct, frozen=True):
    """A table's row. Columns fall apart in a proportional font, so the text part prints `sentence`."""

    cells: Sequence[str]
    sentence: str
    colour: str | None = None


class Table(Struct, frozen=True, tag="Table"):
    headers: Sequence[str]
    rows: Sequence[Row]


class Picture(Struct, frozen=True, tag="Picture"):
    """An image, shown in HTML only: the text is complete without it."""

    name: str
    alt: str
    png: bytes


class Link(Struct, frozen=True, tag="Link"):
    """A page of the club's own: a button in HTML, and in text an address that is never wrapped."""

    label: str
    url: str


class SmallPrint(Struct, frozen=True, tag="SmallPrint"):
    text: str


Block = Heading | Paragraph | Callout | Bullets | Verbatim | Table | Picture | Link | SmallPrint


class Document(Struct, frozen=True):
    title: str
    blocks: Sequence[Block]


def remarks(told: Iterable[str], alarm: bool = False) -> Iterator[Block]:
    """Below its first line, a remark may have lines that must stand behind a bar."""
    for words, *lines in (each.split("\n") for each in told):
        yield Callout(words, alarm=True) if alarm else Paragraph(words)
        if lines:
            yield Verbatim(lines)
