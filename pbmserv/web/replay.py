"""A game step by step, as one viewer saw it. Step 0 is the deal, and step N shows and tells turn N."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from markupsafe import Markup
from msgspec.structs import replace

from pbmserv.club.boards import log
from pbmserv.club.boards.match import Match
from pbmserv.drawing import svg
from pbmserv.engine.fog import is_named
from pbmserv.engine.maps import load_map
from pbmserv.engine.narration.voice import forces
from pbmserv.engine.view import PlayerId, View
from pbmserv.prose.document import Block, Bullets, Callout, Heading, Item, Paragraph
from pbmserv.prose.words import armies, listed
from pbmserv.reports.position import Position
from pbmserv.store.tables import Seat
from pbmserv.web.pages import render

_DEALT = Paragraph("The board has been dealt, and nothing has happened yet.")


class Frame(NamedTuple):
    caption: str
    map: Markup
    standings: Markup
    story: Markup


class Replay:
    """The last step is the present: the open turn if that has changed the map, or else the one before.

    `seen_by` asks for the game as the seat of that colour saw it. It counts only once the fog has lifted.
    """

    def __init__(self, match: Match, seat: Seat | None = None, seen_by: str = "") -> None:
        self._match, self._seat = match, seat
        self.seen_by = seen_by if seen_by in match.lifted_fogs else ""
        self.facts, self.present = match.facts(), self._view_of(match.state)
        # The turn in which the rules ended a game has closed, though no other has opened.
        self._closed = match.board.turn - (self.present.progress.winners is None)
        self._views: dict[int, View] = {}

    @cached_property
    def last(self) -> int:
        if self.seen_by:
            return Replay(self._match).last
        return self._closed + (_drawn(self._after(self._closed)) != _drawn(self.present))

    def frame(self, step: int) -> Frame:
        facts, view = self.facts, self.present if step == self.last else self._after(step)
        story: list[Block] = [_DEALT]
        changes: list[Block] = []
        caption = "The deal"
        if step:
            before = self._after(step - 1)
            changes = list(_Changes(self._match, before, view).told())
            edits = self._edits(step, before, view)
            if step <= self._closed:
                caption = f"After turn {step}"
                story = [*edits, *self._match.game.narrator.story(view, facts.names)]
            else:
                caption = f"Turn {step}, the last" if facts.status == "over" else f"Turn {step} so far"
                story, changes = [Heading(caption), *edits, *changes], []
                # Its marks are those of the turn before.
                view = replace(view, arrows=(), battles=(), placed={})
        if step == self.last and facts.status == "over":
            story = [Callout(facts.ending), *story]
        return Frame(
            caption,
            svg.draw(view, facts.names),
            Markup(render("section.html", id="standings", document=Position(view, facts).standings())),
            Markup(render("section.html", id="story", document=story, changes=changes)),
        )

    def news(self) -> tuple[int, list[str], list[str]]:
        """The first turn that is news to the seat, and the territories that he has lost and won since."""
        present = self.present
        turns = 1 if present.progress.simultaneous else max(len(present.progress.alive) - 1, 1)
        since, lands = max(self._closed - turns, 0), load_map(present.map).territories
        had, has = (
            [lands[code].name for code in lands if _owner(view, code) == present.seat]
            for view in (self._after(since), self._after(self._closed))
        )
        return since + 1, [name for name in had if name not in has], [name for name in has if name not in had]

    def _after(self, turn: int) -> View:
        if turn not in self._views:
            match = self._match
            stored = log.starting_position(match.context.session, match.board, turn + 1)
            self._views[turn] = self._view_of(match.load(stored)) if stored else self.present
        return self._views[turn]

    def _view_of(self, state: Any) -> View:
        match = self._match
        view: View = (
            match.rules.view(state, self.seen_by) if self.seen_by else match.view_of(state, self._seat)
        )
        return view

    def _edits(self, turn: int, before: View, after: View) -> list[Block]:
        match, lands = self._match, load_map(after.map).territories
        return [
            Paragraph(
                f"In turn {turn} the master edited {lands[edit.territory].name} to hold "
                + (f"{armies(edit.armies)} of {_name(match, edit.owner)}." if edit.owner else "no armies.")
            )
            for edit in log.edits_in(match.context.session, match.board, turn)
            if edit.territory not in before.unseen and edit.territory not in after.unseen
        ]


class _Changes:
    """All that differs between two maps, whatever the cause, so that no change goes untold in any game."""

    def __init__(self, match: Match, before: View, after: View) -> None:
        self._match, self._before, self._after = match, before, after
        self._lands = load_map(after.map).territories

    def told(self) -> Iterator[Block]:
        before, after, lands = self._before, self._after, self._lands
        if items := [item for code in lands if (item := self._change_of_owner(code))]:
            yield Bullets(items)
        if counts := [
            f"{lands[code].name} from {forces(old)} to {forces(new)}"
            for code, new in after.board.items()
            if (old := before.board.get(code)) and old.owner == new.owner and old != new
        ]:
            yield Paragraph(f"Armies have changed in {'; '.join(counts)}.")
        for words, hidden, seen in (("Out of sight now", after, before), ("In sight now", before, after)):
            if places := [lands[code].name for code in hidden.unseen if code not in seen.unseen]:
                yield Paragraph(f"{words}: {listed(places)}.")
        moved = tuple(navy for navy in after.navies if navy not in before.navies)
        yield from Position(replace(after, navies=moved), self._match.facts()).navies() if moved else ()
        if gone := self._navies(before) - self._navies(after):
            yield Paragraph(f"No longer on the map: {listed(gone.elements())}.")

    def _navies(self, view: View) -> Counter[str]:
        owners = ((_name(self._match, navy.owner), navy.name) for navy in view.navies)
        return Counter(f"{who}'s {name}" if is_named(name) else f"a navy of {who}" for who, name in owners)

    def _change_of_owner(self, code: str) -> Item | None:
        old, new, place = _owner(self._before, code), _owner(self._after, code), self._lands[code].name
        if old == new or old is None or new is None:
            return None
        if not new:
            return Item(f"{place} is now empty: it was held by {_name(self._match, old)}.", old)
        source = f"from {_name(self._match, old)}" if old else "when it was empty"
        held = self._after.board.get(code)
        garrison = f", with {forces(held)} there" if held else ""
        return Item(f"{place} has passed to {_name(self._match, new)} {source}{garrison}.", new)


def _owner(view: View, code: str) -> PlayerId | None:
    """Empty for a territory that is empty, and None where the viewer cannot tell."""
    if code in view.unseen:
        return view.unseen[code].owner
    return view.board[code].owner if code in view.board else ""


def _name(match: Match, player: PlayerId) -> str:
    return match.names.get(player, f"the {match.game.narrator.vocabulary.neutrals}")


def _drawn(view: View) -> object:
    return view.board, view.navies, {code: unseen.owner for code, unseen in view.unseen.items()}
