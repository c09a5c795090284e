"""Words for teams, and for what mates show each other."""

from collections.abc import Mapping, Sequence
from string import ascii_uppercase

from pbmserv.engine.cards import in_map_order
from pbmserv.engine.maps import load_map
from pbmserv.engine.narration.cards import card_names
from pbmserv.engine.teams import mates_of
from pbmserv.engine.view import Names, PlayerId, Side, Teams, View
from pbmserv.prose.document import Block, Bullets, Heading, Item, Paragraph, Verbatim
from pbmserv.prose.words import listed


def team_name(teams: Teams, side: Side) -> str:
    return f"Team {ascii_uppercase[teams.index(side)]}"


def line_up(view: View, names: Names) -> list[Block]:
    """Who is with the reader and who against him, or nothing if the board has no teams."""
    teams = view.progress.teams

    def members(players: Sequence[PlayerId]) -> str:
        return listed(each if names[each] == each else f"{names[each]} ({each})" for each in players)

    others = [f"{team_name(teams, side)} is {members(side)}." for side in teams if view.seat not in side]
    own = [
        f"You play with {members(mates_of(teams, view.seat))}, as {team_name(teams, side)}."
        for side in teams
        if view.seat in side
    ]
    return [Paragraph(" ".join([*own, *others]))] if teams else []


def mates_cards(view: View, names: Names) -> list[Block]:
    game_map = load_map(view.map)
    items = [
        Item(f"{names[mate]} has {card_names(game_map, in_map_order(game_map, hand))}.", mate)
        for mate, hand in view.mates_hands.items()
        if hand
    ]
    return [Heading("The cards of your mates"), Bullets(items)] if items else []


def mates_orders(lines: Mapping[PlayerId, Sequence[str]], names: Names) -> list[Block]:
    """The orders that stand for each mate who has any."""
    blocks: list[Block] = []
    for mate, own in lines.items():
        if own:
            blocks += [Heading(f"The orders of your mate {names[mate]}"), Verbatim(own)]
    return blocks
