"""The parts of a report that every game shares: the board, the standings and a seat's neighbours."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from msgspec.structs import replace

from pbmserv.engine.fog import is_named
from pbmserv.engine.holdings import held_by, totals_by_side
from pbmserv.engine.maps import load_map
from pbmserv.engine.narration.blocks import section
from pbmserv.engine.narration.teams import team_name
from pbmserv.engine.narration.voice import forces, last_seen
from pbmserv.engine.teams import mates_of
from pbmserv.engine.view import NEUTRAL, Navy, PlayerId, Side, Standing, View
from pbmserv.games import GAMES
from pbmserv.notices import BoardFacts
from pbmserv.prose.document import Block, Bullets, Heading, Item, Paragraph, Row, Table, Verbatim
from pbmserv.prose.words import armies, counted, listed


class Position:
    """A view in words, with its game's vocabulary."""

    def __init__(self, view: View, facts: BoardFacts) -> None:
        self._view, self._names, self._bots = view, facts.names, facts.bots
        self._map = load_map(view.map)
        self._mates = mates_of(view.progress.teams, view.seat)
        self._words = GAMES[view.game].narrator.vocabulary

    def board(self) -> list[Block]:
        blocks: list[Block] = [Heading("The board"), *map(Paragraph, self._about_fog())]
        for code, continent in self._map.continents.items():
            blocks.append(Paragraph(f"{continent.name}, with a bonus of {continent.bonus}:"))
            blocks.append(self._by_owner(self._map.members[code]))
        if others := [code for code, land in self._map.territories.items() if land.continent is None]:
            blocks += [*[Paragraph("In no continent:")] * bool(self._map.continents), self._by_owner(others)]
        return blocks

    def navies(self) -> list[Block]:
        """The navies for onlookers. A player's narrator tells him of them, with what each may still do."""
        return section("Navies", (Item(self._navy(navy), navy.owner) for navy in self._view.navies))

    def standings(self) -> list[Block]:
        columns = ["Lands", "Armies"]
        if self._words.tells_income:
            columns.append("Income")
        if any(each.cards for each in self._view.standings):
            # A heading of "Cards", quoted back alone on a line, would be taken for an order.
            columns.append("Hand")
        ranked = sorted(
            map(self._as_known, self._view.standings), key=lambda each: (-each.territories, -each.armies)
        )
        rows, teams = [], self._view.progress.teams
        totals = totals_by_side(ranked, teams)
        for side in sorted(totals, key=totals.__getitem__, reverse=True):
            members = [each for each in ranked if each.player in side]
            rows += [self._team(side, members, columns)] if teams else []
            rows += [self._standing(each, self._label(each.player), columns) for each in members]
        return [Heading("How everyone stands"), Table(["Player", *columns], rows)]

    def _as_known(self, row: Standing) -> Standing:
        """Light fog shows every owner, so anyone can count a player's territories."""
        view = self._view
        if not row.hidden or view.options.get("fog") != "light":
            return row
        unseen = sum(each.owner == row.player for each in view.unseen.values())
        return replace(row, territories=len(held_by(self._map, view.board, row.player)) + unseen)

    def neighbours(self) -> list[Block]:
        """Who is next to each of the seat's territories, fronts first. Behind bars: it is nearly orders."""
        held, lines = held_by(self._map, self._view.board, self._view.seat or ""), []
        friendly = {*held, *(code for code, there in self._view.board.items() if there.owner in self._mates)}
        for code in sorted(held, key=lambda code: friendly.issuperset(self._map.borders[code])):
            land = self._map.territories[code]
            around = [f"{other} ({self._occupant(other)})" for other in land.borders if other not in held]
            if own := [other for other in land.borders if other in held]:
                around.append(f"your {' '.join(own)}")
            lines += [
                f"{land.name} ({code}, {forces(self._view.board[code])}) borders",
                f"  {', '.join(around) or 'nothing: it is a dead end'}",
                *self._one_way(code),
            ]
        return [Heading(f"Your {self._words.places} and their neighbours"), Verbatim(lines)] if lines else []

    def _one_way(self, code: str) -> Iterator[str]:
        ways_out, ways_in = self._map.borders[code], self._map.entrances[code]
        if out := [other for other in ways_out if other not in ways_in]:
            yield f"  with no way back from {' '.join(out)}"
        if into := [f"{other} ({self._occupant(other)})" for other in ways_in if other not in ways_out]:
            yield f"  and can be entered, one way, from {', '.join(into)}"

    def _about_fog(self) -> Iterator[str]:
        view = self._view
        if view.fog is None:
            return
        if view.seat not in view.progress.alive:
            yield "This board is in fog. Until the game ends, onlookers see only what every player knows."
        elif view.fog.seas:
            seas = listed(f"{self._map.seas[code].name} ({code})" for code in view.fog.seas)
            yield f"The fog hides any navies in these seas: {seas}."

    def _by_owner(self, codes: Collection[str]) -> Bullets:
        unseen = self._view.unseen
        seen = self._in_sight(code for code in codes if code not in unseen)
        return Bullets([*seen, *self._in_fog(code for code in codes if code in unseen)])

    def _in_fog(self, codes: Iterable[str]) -> Iterator[Item]:
        places: dict[PlayerId | None, list[str]] = {}
        for code in codes:
            unseen = self._view.unseen[code]
            detail = f"{code}, {last_seen(unseen, self._names)}" if unseen.turn else code
            places.setdefault(unseen.owner, []).append(f"{self._map.territories[code].name} ({detail})")
        for owner, names in places.items():
            holder = f", {self._names.get(owner, self._words.neutrals)} has" if owner else ":"
            yield Item(f"In the fog{holder} {', '.join(names)}", owner)

    def _in_sight(self, codes: Iterable[str]) -> list[Item]:
        places: dict[PlayerId | None, list[str]] = {}
        for code in codes:
            holding = self._view.board.get(code)
            owner, detail = (holding.owner, f"{code}, {forces(holding)}") if holding else (None, code)
            places.setdefault(owner, []).append(f"{self._map.territories[code].name} ({detail})")
        holders = {None: "Nobody has", NEUTRAL: f"The {self._words.neutrals} have"}
        holders |= {player: f"{name} has" for player, name in self._names.items()}
        owners = sorted(places, key=lambda owner: (owner not in self._names, -len(places[owner])))
        return [Item(f"{holders[owner]} {', '.join(places[owner])}", owner) for owner in owners]

    def _navy(self, navy: Navy) -> str:
        where = f"in port in {self._map.territories[navy.port].name}, facing" if navy.port else "at sea in"
        name = navy.name if is_named(navy.name) else "navy"
        words = f"{self._names[navy.owner]}'s {name} is {where} {self._map.seas[navy.sea].name}"
        if navy.armour:
            return f"{words}, carrying {navy.armour} armour"
        return f"{words}, carrying {armies(navy.armies)}" if navy.armies else words

    def _occupant(self, code: str) -> str:
        held = self._view.board.get(code)
        if held is None:
            return "empty"
        mate = "mate " * (held.owner in self._mates)
        return f"{mate}{self._names.get(held.owner, self._words.neutrals)} {forces(held)}"

    def _label(self, player: PlayerId) -> str:
        name = self._names[player]
        notes = [] if name == player else [player]
        if player == self._view.seat:
            notes.append("you")
        if player in self._mates:
            notes.append("your mate")
        if player in self._bots and name.rstrip("0123456789") != "bot":
            notes.append("played by a bot")
        return f"{name} ({', '.join(notes)})" if notes else name

    def _team(self, side: Side, members: Sequence[Standing], columns: Sequence[str]) -> Row:
        total = Standing(
            NEUTRAL,
            sum(each.territories for each in members),
            sum(each.armies for each in members),
            sum(each.income for each in members),
            sum(each.cards for each in members),
            out=all(each.out for each in members),
            hidden=any(each.hidden for each in members),
        )
        row = self._standing(total, team_name(self._view.progress.teams, side).upper(), columns)
        return Row(row.cells, row.sentence)

    def _standing(self, row: Standing, label: str, columns: Sequence[str]) -> Row:
        if row.out:
            return Row([label, "out", *("" for _ in columns[1:])], f"{label}: out of the game", row.player)
        if row.hidden and row.territories:
            lands = counted(row.territories, self._words.place, self._words.places)
            return Row(
                [label, str(row.territories), *("?" for _ in columns[1:])], f"{label}: {lands}", row.player
            )
        if row.hidden:
            return Row([label, *("?" for _ in columns)], f"{label}: still in the game", row.player)
        figures = {
            "Lands": (row.territories, counted(row.territories, self._words.place, self._words.places)),
            "Armies": (row.armies, armies(row.armies)),
            "Income": (row.income, f"income {row.income}"),
            "Hand": (row.cards, counted(row.cards, "card")),
        }
        sentence = f"{label}: {', '.join(figures[column][1] for column in columns)}"
        if row.continents:
            sentence += f"; holds {listed(self._map.continents[code].name for code in row.continents)}"
        return Row([label, *(str(figures[column][0]) for column in columns)], sentence, row.player)
