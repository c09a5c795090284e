"""The last turn, told to one reader; and what previewed orders would do."""

from collections.abc import Iterable

from pbmserv.engine.teams import side_of
from pbmserv.engine.view import Names, PlayerId
from pbmserv.games.risk.narrator.naming import Teller
from pbmserv.games.risk.narrator.rolls import defenders_of
from pbmserv.games.risk.narrator.sentences import narrate
from pbmserv.games.risk.rules.events import Battle, Eliminated, Moved, SeaBattle
from pbmserv.games.risk.rules.state import ClosedTurn, RiskView
from pbmserv.prose.document import Block, Bullets, Heading, Item, Paragraph
from pbmserv.prose.words import armies, counted, listed


def story(view: RiskView, names: Names) -> list[Block]:
    """The last turn. Its dice are shown to the defender, since the attacker has had them in a receipt."""
    last, voice = view.last, Teller(view.seat, names, view)
    if last is None:
        return []
    if last.player is None:
        own_first = sorted(last.events, key=lambda event: event.player != view.seat)
        heading = Heading(f"Deployments {'seen ' if view.fog else ''}in turn {last.number}")
        return [
            heading,
            *(narrate(own_first, voice, lambda _: False) or [Paragraph("The fog hid them all.")]),
        ]
    blocks: list[Block] = []
    if news := _own_news(last, last.player, voice):
        blocks += [Heading(f"What happened to you in turn {last.number}"), Bullets(list(map(Item, news)))]
    events = narrate(last.events, voice, lambda battle: view.seat in defenders_of(battle))
    is_partial = view.fog and view.seat not in side_of(view.progress.teams, last.player)
    did = "was seen to do" if is_partial else "did"
    heading = Heading(f"What {voice.who(last.player)} {did} in turn {last.number}")
    return [*blocks, heading, *(events or [Paragraph("Nothing.")])]


def preview(view: RiskView, names: Names) -> list[Block]:
    events = narrate(view.events, Teller(None, names, view), lambda _: False)
    if not events:
        return [Paragraph("These orders would change nothing on the board.")]
    caveat = (
        "No real dice were rolled. Standing orders are secret, so the odds suppose that each defender"
        " has given none."
    )
    return [Heading("If these orders were given"), *events, Paragraph(caveat)]


def _own_news(last: ClosedTurn, mover: PlayerId, voice: Teller) -> list[str]:
    """The reader's own gains and losses; nothing if the turn passed him by."""
    reader = voice.reader
    battles = [event for event in last.events if isinstance(event, Battle)]
    battles = [battle for battle in battles if reader is not None and reader in (mover, battle.defender)]
    taken = [battle.target for battle in battles if battle.advanced]
    stood = [battle.target for battle in battles if battle.target not in taken]
    attacks = reader == mover
    fallen, held = _places(voice, taken), _places(voice, stood)
    news = [
        f"You took {fallen}." if attacks else f"You lost {fallen} to {voice.who(mover)}.",
        f"You were beaten back from {held}." if attacks else f"You held {held}.",
    ]
    news = [words for words, places in zip(news, (taken, stood), strict=True) if places]
    if gifts := [
        event for event in last.events if isinstance(event, Moved) and reader and event.taker == reader
    ]:
        places = _places(voice, [gift.target for gift in gifts])
        news.append(f"In {places}, {voice.who(mover)} gave you {armies(sum(gift.count for gift in gifts))}.")
    at_sea = (event for event in last.events if isinstance(event, SeaBattle))
    fleets = [fleet for battle in at_sea for fleet in (battle.attacker, *battle.defenders)]
    if sunk := [navy for fleet in fleets if fleet.owner == reader for navy in fleet.sunk]:
        news.append(f"You lost {counted(len(sunk), 'navy', 'navies')} at sea: {listed(sunk)}.")
    if any(isinstance(event, Eliminated) and event.victim == reader for event in last.events):
        news.append("Your last territory has fallen.")
    return news


def _places(voice: Teller, codes: Iterable[str]) -> str:
    return listed(map(voice.place, dict.fromkeys(codes)))
