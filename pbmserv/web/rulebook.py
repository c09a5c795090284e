"""The players' pages of docs/, as HTML."""

import re
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from pbmserv.bundled import bundled
from pbmserv.games import GAMES

PLAYERS_PAGES = (
    "playing",
    "orders",
    "replies",
    "invitations",
    "web",
    *GAMES,
    "maps",
    "fog",
    "teams",
    "commands",
    "mail",
    "deadlines",
    "masters",
    "ratings",
    "seasons",
)
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)


class RulePage(NamedTuple):
    title: str
    body: Markup


@cache
def _sources() -> dict[str, Path]:
    paths = {name: bundled("docs") / f"{name}.md" for name in PLAYERS_PAGES}
    return {name: path for name, path in paths.items() if path.exists()}


@cache
def rule_pages() -> dict[str, RulePage]:
    return {name: rule_page(path.read_text(encoding="utf-8")) for name, path in _sources().items()}


def rule_page(source: str) -> RulePage:
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = markdown.parse(_COMMENT.sub("", source))
    for token, following in pairwise(tokens):
        if token.type == "heading_open":
            token.attrSet("id", _anchor(following.content))
        elif token.type in ("th_open", "td_open"):
            # Alignment comes as a style attribute, which the content policy forbids.
            token.attrs.clear()
        elif token.children:
            token.children = _relinked(token.children)
    return RulePage(tokens[1].content, Markup(markdown.renderer.render(tokens, markdown.options, {})))


def _anchor(heading: str) -> str:
    """A heading's anchor as GitHub makes it, so that one link serves in both places."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def _relinked(tokens: list[Token]) -> list[Token]:
    """The tokens for the web: a link to a file that is not served keeps only its words; pictures go."""
    kept, is_dead = [], False
    for token in tokens:
        if token.type == "link_open":
            target = _served(str(token.attrs["href"]))
            token.attrSet("href", target)
            is_dead = not target
        if token.type != "image" and not (is_dead and token.type in ("link_open", "link_close")):
            kept.append(token)
    return kept


def _served(href: str) -> str:
    if href.startswith(("#", "https://", "http://", "mailto:")):
        return href
    path, mark, anchor = href.partition("#")
    name = path.removeprefix("./").removesuffix(".md")
    return name + mark + anchor if name in _sources() else ""
