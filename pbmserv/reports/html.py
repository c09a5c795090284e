"""A document as HTML for mail programs, with nothing remote and nothing to read back as an order.

What matters is styled inline, since some programs drop the style sheet; that adds polish and dark mode.
Whatever repeats is bare, because the map leaves little of a report's budget. The markup is ASCII in short
lines, which travels unencoded.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from html import escape
from itertools import groupby, zip_longest

from pbmserv.drawing.palette import SEAT_COLOURS, colours_of
from pbmserv.engine.view import PlayerId
from pbmserv.prose.document import (
    Block,
    Bullets,
    Callout,
    Document,
    Heading,
    Link,
    Paragraph,
    Picture,
    SmallPrint,
    Table,
    Verbatim,
)
from pbmserv.prose.lines import BAR, OWN_MARK

_WIDTH = 760
_LONGEST_WORD = 32
# A paragraph this short that ends in a colon is set as a subheading.
_LONGEST_LEAD_IN = 48
_PAGE = """<!doctype html><html lang=en><head><meta charset=utf-8>
<meta name=viewport content="width=device-width"><meta name=color-scheme content="light dark">
<style>.m p{{margin:10px 0}}.m li{{margin:4px 0}}.m a{{color:#14508a}}.m li,.m p,.v{{overflow-wrap:anywhere}}
.l li{{padding-left:22px;text-indent:-22px}}.l b{{display:inline-block;width:18px;text-indent:0}}
.t td,.t th{{border-bottom:1px solid #8794a344}}.t td:first-child{{overflow-wrap:anywhere}}
.m tt,.o{{font-size:0}}.m .v tt{{font:inherit;color:#a9b7c6}}
.v div{{white-space:pre-wrap;padding-left:2ch;text-indent:-2ch}}.v .i{{padding-left:4ch;text-indent:-4ch}}
@media(max-width:480px){{.m{{padding:6px 14px 14px!important}}.h{{padding:14px!important}}}}
</style><style>@media(prefers-color-scheme:dark){{body{{background:#0a121c!important}}
.m{{background:#131e2b!important;color:#dfe7f0!important}}.m h2,.m a{{color:#8fc7ff!important}}
.v{{background:#0c1622!important}}.c{{background:#3a3213!important}}.a{{background:#481d1a!important}}
.s,.t th{{color:#a3b7cc!important}}.m .v tt{{color:#4a6784}}
{dark_badges}}}</style></head>
<body style="margin:0;background:#e9eef4">
<table role=presentation align=center width=100% cellspacing=0 style="max-width:{width}px;table-layout:fixed">
{mark}
<tr><td class=h style="padding:18px 24px;background:#14283d;color:#fff;font:15px/1.3 {font}">{title}</td></tr>
{body}
{mark}
</table></body></html>"""
_FONT = "system-ui,Segoe UI,Roboto,Arial,sans-serif"
_WORDS = (
    f'<tr><td class=m style="padding:8px 24px 14px;background:#fff;color:#1b2735;font:15px/1.5 {_FONT}">'
    "\n{}\n</td></tr>"
)
_KICKER = '<div style="color:#ffd83d;font-size:13px;letter-spacing:1px;text-transform:uppercase">{}</div>'
_TITLE = '<h1 style="margin:0;font-size:23px">{}</h1>'
_HEADING = '<h2 style="margin:20px 0 6px;font-size:18px;color:#14508a">{}</h2>'
_CALLOUT = (
    '<p class={} style="margin:14px 0;padding:12px 14px;font-size:16px;font-weight:600;'
    'background:{};border-left:5px solid {}">{}</p>'
)
_NOTICE, _ALARM = ("c", "#fff6d6", "#f0b400"), ("a", "#fde6e3", "#d2382b")
_BULLETS = '<ul class=l style="margin:6px 0;padding:0;list-style:none">{}</ul>'
_VERBATIM = (
    '<div class=v style="margin:10px 0;padding:10px;border-radius:6px;background:#f1f4f8;'
    'font:13px/1.5 Menlo,Consolas,monospace">{}</div>'
)
_TABLE = '<table class=t width=100% cellspacing=0 cellpadding=5 style="font-size:14px">{}</table>'
_HEADER_ROW = '<tr align=left style="font-size:12px;color:#566678">{}</tr>'
_PICTURE = (
    '<tr><td style="padding:0;background:#14283d;color:#fff">'
    '<img src="cid:{}" alt="{}" width={} style="display:block;width:100%"></td></tr>'
)
_LINK = (
    '<p><a href="{}" style="display:inline-block;padding:10px 18px;border-radius:8px;background:#ffd83d;'
    'color:#1b2735!important;font-weight:600;text-decoration:none">{}</a></p>'
)
_SMALL_PRINT = '<p class=s style="font-size:13px;color:#566678">{}</p>'
# Outside a Verbatim the style sheet shrinks these two from sight, but they are still quoted.
_BAR = f"<tt>{BAR}</tt>"
_OWN_MARK = f"<tr><td class=o>{OWN_MARK}</td></tr>"
_DOT = "<b>•</b> "


def as_html(document: Document) -> str:
    """The HTML part of a mail. A Picture is referred to as `cid:` and its name."""
    body = "\n".join(_rows(document.blocks))
    dark_badges = "".join(
        f".{player}{{color:{colours.fill}!important}}"
        for player, colours in SEAT_COLOURS.items()
        if f"<b class={player} " in body
    )
    title = _title(document.title)
    page = _PAGE.format(
        dark_badges=dark_badges, width=_WIDTH, font=_FONT, mark=_OWN_MARK, title=title, body=body
    )
    return page.encode("ascii", "xmlcharrefreplace").decode()


def _rows(blocks: Sequence[Block]) -> Iterator[str]:
    """The page's rows. A picture has its own, so that on a phone it is as wide as the screen."""
    for are_pictures, run in groupby(blocks, lambda block: isinstance(block, Picture)):
        markup = "\n".join(_block(block) for block in run)
        yield markup if are_pictures else _WORDS.format(markup)


def _title(title: str) -> str:
    kicker, _, rest = title.partition(": ")
    if not rest:
        return _TITLE.format(_words(title))
    heading = _TITLE.format(_words(rest[0].upper() + rest[1:]))
    return _KICKER.format(_words(kicker)) + heading


def _block(block: Block) -> str:
    match block:
        case Heading():
            return _HEADING.format(_prose(block.text))
        case Paragraph() if len(block.text) <= _LONGEST_LEAD_IN and block.text.endswith(":"):
            return f"<p><b>{_prose(block.text)}</b></p>"
        case Paragraph():
            return f"<p>{_prose(block.text)}</p>"
        case Callout():
            return _CALLOUT.format(*(_ALARM if block.alarm else _NOTICE), _prose(block.text))
        case Bullets():
            return _bullets(block)
        case Verbatim():
            return _VERBATIM.format("\n".join(_barred(block.lines)))
        case Table():
            return _table(block)
        case Picture():
            return _PICTURE.format(escape(block.name), escape(block.alt), _WIDTH)
        case SmallPrint():
            return _SMALL_PRINT.format(_prose(block.text))
        case Link():
            return _LINK.format(escape(block.url), _prose(block.label))


def _prose(text: str) -> str:
    """Behind a bar that nobody sees, so that no piece which is copied from the page is an order."""
    return _BAR + _words(text)


@lru_cache(1024)
def _words(text: str) -> str:
    return escape(" ".join(text.split()), quote=False)


@lru_cache(16)
def _badge(player: PlayerId | None) -> str:
    if player is None:
        return ""
    colours = colours_of(player)
    name = player if player in SEAT_COLOURS else "other"
    return f"<b class={name} style=color:{colours.strong}>{colours.glyph}</b> "


def _bullets(bullets: Bullets) -> str:
    """A list, in which a seat's badge may take the place of a bullet. Its bar comes before even that."""
    items = (f"{_BAR}{_badge(item.colour) or _DOT}{_words(item.text)}" for item in bullets.items)
    return _BULLETS.format("".join(f"\n<li>{item}" for item in items))


def _barred(lines: Sequence[str]) -> Iterator[str]:
    """Lines behind bars. One with an indented line below it is set as its heading."""
    for text, below in zip_longest(lines, lines[1:], fillvalue=""):
        line = escape(" ".join(text.splitlines()).rstrip(), quote=False)
        if line.startswith(" "):
            yield f"<div class=i>{_BAR}{line}</div>"
        elif below.startswith(" "):
            yield f"<div>{_BAR}<b>{line}</b></div>"
        elif len(line) > _LONGEST_WORD and " " not in line:
            yield f"<div style=word-break:break-all>{_BAR}{line}</div>"
        else:
            yield f"<div>{_BAR}{line}</div>"


def _table(table: Table) -> str:
    rows = [_HEADER_ROW.format(_cells("th", table.headers, None))]
    rows += [f"<tr>{_cells('td', row.cells, row.colour)}" for row in table.rows]
    return _TABLE.format("\n".join(rows))


def _cells(tag: str, cells: Sequence[str], player: PlayerId | None) -> str:
    """A row's cells. Some programs quote a row as one line and some a cell as one, so each has a bar."""
    first, *others = map(_words, cells)
    return "".join(f"<{tag}>{_BAR}{cell}" for cell in (_badge(player) + first, *others))
