"""What a turn did, told to one reader."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from pbmserv.engine.cards import HELD_CARD_BONUS
from pbmserv.engine.deployment import Deployed
from pbmserv.engine.maps import load_map
from pbmserv.engine.narration.blocks import section
from pbmserv.engine.narration.cards import card_names, gains, placement_sentence, trade_sentence
from pbmserv.engine.narration.voice import Voice
from pbmserv.engine.teams import mates_of, side_of
from pbmserv.engine.view import HIDDEN, Names, PlayerId
from pbmserv.games.simrisk.narrator.gifts import Gift, gifts
from pbmserv.games.simrisk.rules.state import Battle, Change, Crossing, Events, Fall, Force, SimView
from pbmserv.prose.document import Block, Item, Paragraph
from pbmserv.prose.words import armies, counted, listed


class Story(Voice):
    """Tells a turn. No number stands next to a territory's name, so no piece of a line is an order."""

    def __init__(self, view: SimView, events: Events, names: Names) -> None:
        super().__init__(view.seat, names, view)
        self._view = view
        self._events = events
        self._map = load_map(view.map)
        self._teams = view.progress.teams
        self._mates = mates_of(self._teams, view.seat)

    def as_report(self) -> list[Block]:
        turn = self._view.progress.turn - (self._view.progress.winners is None)
        events, seat = self._events, self.reader
        if events.phase == "deploy":
            own = [each for each in events.deployments if each.player == seat]
            others = [each for each in events.deployments if each.player != seat]
            blocks = [block for each in own for block in self._own_news(turn, self._deployed(each))]
            items = [Item(" ".join(self._deployed(each)), each.player) for each in others]
            if self._view.fog:
                unseen = Paragraph(
                    f"The fog hid {'all other' if blocks else 'the'} deployments in turn {turn}."
                )
                return blocks + (section(f"Deployments seen in turn {turn}", items) or [unseen])
            return blocks + section(f"Deployments in turn {turn}", items)
        took_part = seat in self._view.progress.alive or any(fall.player == seat for fall in events.falls)
        blocks = self._own_news(turn, self._gains_and_losses()) if took_part else []
        quiet = f"{'No fighting was seen' if self._view.fog else 'Nobody fought'} in turn {turn}."
        return blocks + (self._fighting(f" in turn {turn}") or [Paragraph(quiet)])

    def as_preview(self) -> list[Block]:
        events = self._events
        if events.phase == "deploy":
            items = [Item(self._would_deploy(each), each.player) for each in events.deployments]
            return section("The deployment tried", items) or [Paragraph("These orders would place nothing.")]
        ends = sorted({code for march in events.marches for code in (march.source, march.target)})
        if not ends:
            return [Paragraph("With these orders nobody would march.")]
        assumption = Paragraph("This is how the turn would end if all other armies stood still.")
        return [assumption, *self._fighting(""), *section("Afterwards", map(self._afterwards, ends))]

    def _own_news(self, turn: int, sentences: Sequence[str]) -> list[Block]:
        return section(f"What happened to you in turn {turn}", map(Item, sentences))

    def _deployed(self, deployed: Deployed) -> list[str]:
        """Each trade, where the new armies went, and how many of them the server had to place."""
        player, where = deployed.player, gains(self._map, deployed.added)
        sentences = [trade_sentence(self._map, trade, player, self) for trade in deployed.trades]
        total, unordered = sum(deployed.added.values()), sum(deployed.by_server.values())
        if not total:
            return [*sentences, f"{self.subject(player)} had no armies to place."]
        sentences.append(placement_sentence(armies(total), where, player, unordered == total, self))
        if 0 < unordered < total:
            sentences.append(f"The server chose where {unordered} of them went.")
        return sentences

    def _would_deploy(self, deployed: Deployed) -> str:
        who = self.who(deployed.player)
        paid = sum(trade.armies + HELD_CARD_BONUS * len(trade.held) for trade in deployed.trades)
        left = deployed.due + paid - sum(deployed.added.values())
        trades = [trade_sentence(self._map, trade, deployed.player, self) for trade in deployed.trades]
        where = gains(self._map, deployed.added) or "no territory"
        return " ".join([*trades, f"{who} would strengthen {where}, with {armies(left)} left to place."])

    def _afterwards(self, code: str) -> Item:
        holding = self._view.board.get(code)
        if holding is None:
            return Item(f"{self._place(code)} would be empty.")
        return Item(
            f"{self._place(code)} would have {holding.armies} of {self.whose(holding.owner)}.", holding.owner
        )

    def _gains_and_losses(self) -> list[str]:
        events, seat = self._events, self.reader
        won = [change for change in events.changes if change.after == seat]
        lost = [change for change in events.changes if change.before == seat]
        battles = {battle.territory: battle for battle in events.battles if self._fought_in(battle)}
        changed = {change.territory for change in (*won, *lost)}
        unchanged = [battle for code, battle in battles.items() if code not in changed]
        held = [each.territory for each in unchanged if each.survivor and each.survivor.owner == seat]
        helped = [
            code for code, each in battles.items() if each.survivor and each.survivor.owner in self._mates
        ]
        failed = [each.territory for each in unchanged if each.territory not in (*held, *helped)]
        taken_over = [change for change in won if change.before in self._mates]
        left = [change for change in lost if change.after in self._mates]
        won, lost = (
            [each for each in won if each not in taken_over],
            [each for each in lost if each not in left],
        )
        sentences = [
            *(f"You took {places} from {rival}." for rival, places in self._by_rival(won)),
            *(f"You lost {places} to {rival}." for rival, places in self._by_rival(lost)),
            *(f"You took over {places} from {mate}." for mate, places in self._by_rival(taken_over)),
            *(f"You left {places} to {mate}." for mate, places in self._by_rival(left)),
            *self._about("You occupied {}.", [each.territory for each in won if not each.before]),
            *self._about("You lost {}, now empty.", [each.territory for each in lost if not each.after]),
            *self._about("You held {}.", held),
            *self._about("You helped a mate to victory in {}.", helped),
            *self._about("You were beaten back from {}.", failed),
            *(
                self._gift(*each)
                for each in gifts(self._view, events).items()
                if seat in (each[0].giver, each[0].taker)
            ),
        ]
        if casualties := self._casualties():
            sentences.append(
                f"The fighting cost {'your team' if self._mates else 'you'} {armies(casualties)}."
            )
        if self._view.new_cards:
            sentences.append(f"New in your hand: {card_names(self._map, self._view.new_cards)}.")
        elif seat in events.earned:
            sentences.append("You earned a card, but none was left to draw.")
        if any(fall.player == seat for fall in events.falls):
            sentences.append("Your last army has fallen.")
        return sentences or ["You neither won nor lost anything."]

    def _fought_in(self, battle: Battle) -> bool:
        return any(force.player == self.reader for force in battle.forces)

    def _casualties(self) -> int:
        side, events = {self.reader, *self._mates}, self._events
        forces = (force for battle in events.battles for force in battle.forces)
        survivors = (battle.survivor for battle in events.battles if battle.survivor)
        crossings = (each for each in events.crossings if side & {each.larger.player, each.smaller.player})
        fought = sum(force.size for force in forces if force.player in side)
        lived = sum(survivor.armies for survivor in survivors if survivor.owner in side)
        return fought - lived + sum(each.smaller.count for each in crossings)

    def _by_rival(self, changes: Sequence[Change]) -> list[tuple[str, str]]:
        codes: dict[PlayerId, list[str]] = {}
        for change in changes:
            if change.before and change.after:
                rival = change.before if change.after == self.reader else change.after
                codes.setdefault(rival, []).append(change.territory)
        return [(self.who(rival), self._places(theirs)) for rival, theirs in codes.items()]

    def _about(self, sentence: str, codes: Sequence[str]) -> list[str]:
        return [sentence.format(self._places(codes))] if codes else []

    def _fighting(self, when: str) -> list[Block]:
        """Every clash, the reader's own first."""
        events = self._events
        battles = sorted(events.battles, key=lambda battle: not self._fought_in(battle))
        return [
            *section(f"Clashes on the borders{when}", map(self._crossing, events.crossings)),
            *section(f"Battles{when}", map(self._battle, battles)),
            *section(f"Without a battle{when}", self._unopposed()),
            *section(
                f"Between mates{when}",
                (
                    Item(self._gift(gift, count), gift.giver)
                    for gift, count in gifts(self._view, events).items()
                ),
            ),
            *section(f"Other marches seen{when}", self._quiet_marches() if when and self._view.fog else ()),
            *section(f"At the edge of the fog{when}", self._half_seen_marches()),
            *section(f"Within the fog{when}", self._unseen_changes()),
            *section("Out of the game", map(self._elimination, events.falls)),
        ]

    def _crossing(self, crossing: Crossing) -> Item:
        larger, smaller = crossing.larger, crossing.smaller
        left = larger.count - smaller.count
        meeting = (
            f"Between {self._name(larger.source)} and {self._name(smaller.source)},"
            f" {self.whose(larger.player)} {larger.count} met {self.whose(smaller.player)} {smaller.count}."
        )
        if not left:
            return Item(f"{meeting} Both columns were wiped out.")
        rest = f"{self.subject(larger.player)} marched on with {larger.count} - {smaller.count} = {left}."
        return Item(f"{meeting} {rest}", larger.player)

    def _battle(self, battle: Battle) -> Item:
        sides = [
            list(own) for _, own in groupby(battle.forces, lambda force: side_of(self._teams, force.player))
        ]
        first, second = (sum(force.size for force in side) for side in sides[:2])
        victor, (largest, *others) = (
            sides[0][0].player,
            (self._side(battle.territory, side) for side in sides),
        )
        against = ", and against ".join(others) if self._teams else listed(others)
        opening = f"{self._place(battle.territory)}: {largest} against {against}."
        if battle.survivor is None:
            return Item(f"{opening} Level at {first} with no defender in the tie, so nobody survived.")
        if first == second:
            return Item(
                f"{opening} Level at {first}, so as the defender {self.who(victor)} held it with 1.", victor
            )
        taken = any(change.territory == battle.territory for change in self._events.changes)
        result = f"{'took' if taken else 'held'} it with {first} - {second} = {battle.survivor.armies}"
        return Item(f"{opening} {self.subject(victor)} {result}.", victor)

    def _side(self, territory: str, forces: Sequence[Force]) -> str:
        return " plus ".join(self._force(territory, force) for force in forces)

    def _gift(self, gift: Gift, count: int) -> str:
        giver, taker = self.who(gift.giver), self.who(gift.taker)
        return f"In {self._name(gift.territory)}, {giver} gave {taker} {armies(count)}."

    def _force(self, territory: str, force: Force) -> str:
        size = f"{self.whose(force.player)} {force.size}"
        if not force.arrived:
            return f"{size} (defending)"
        stopped = {each.smaller for each in self._events.crossings} | {
            each.larger for each in self._events.crossings if each.larger.count == each.smaller.count
        }
        sources = listed(
            self._name(march.source)
            for march in self._events.marches
            if march.target == territory and march.player == force.player and march not in stopped
        )
        if force.stayed:
            return f"{size} ({force.stayed} defending, {force.arrived} come from {sources})"
        return f"{size} (from {sources})"

    def _unopposed(self) -> list[Item]:
        fought_over = {battle.territory for battle in self._events.battles}
        quiet = [change for change in self._events.changes if change.territory not in fought_over]
        items = []
        for player in (row.player for row in self._view.standings):
            entered = [change.territory for change in quiet if change.after == player]
            left = [change.territory for change in quiet if change.before == player]
            deeds = [*self._about("walked into {}", entered), *self._about("marched out of {}", left)]
            if deeds:
                items.append(Item(f"{self.subject(player)} {', and '.join(deeds)}.", player))
        return items

    def _quiet_marches(self) -> Iterator[Item]:
        """Those of others that no clash, battle or gift tells of."""
        events = self._events
        clashed = {column for each in events.crossings for column in (each.larger, each.smaller)}
        fought_over, given = {battle.territory for battle in events.battles}, gifts(self._view, events)
        for march in events.marches:
            is_given = any((gift.giver, gift.territory) == (march.player, march.target) for gift in given)
            is_told = is_given or march in clashed or march.target in fought_over
            if not is_told and march.player != self.reader and HIDDEN not in (march.source, march.target):
                column = f"{self.whose(march.player)} {march.count} came out of {self._name(march.source)}"
                yield Item(f"{self._place(march.target)}: {column}.", march.player)

    def _half_seen_marches(self) -> Iterator[Item]:
        for march in self._events.marches:
            column = f"{self.whose(march.player)} {march.count}"
            if march.source == HIDDEN:
                yield Item(f"{self._place(march.target)}: {column} came out of the fog.", march.player)
            elif march.target == HIDDEN:
                yield Item(f"{self._place(march.source)}: {column} left for the fog.", march.player)

    def _unseen_changes(self) -> list[Item]:
        changes, items = self._events.unseen_changes, []
        for player in (row.player for row in self._view.standings):
            gained = [change.territory for change in changes if change.after == player]
            lost = [change.territory for change in changes if change.before == player]
            if deeds := [*self._about("gained {}", gained), *self._about("lost {}", lost)]:
                items.append(Item(f"{self.subject(player)} {', and '.join(deeds)}.", player))
        return items

    def _elimination(self, fall: Fall) -> Item:
        sentence = f"{self.subject(fall.player)} had no armies left."
        if fall.cards:
            fate = self.who(fall.heir) if fall.heir else "the discards"
            sentence += f" {counted(fall.cards, 'card')} went to {fate}."
        return Item(sentence, fall.player)

    def _name(self, code: str) -> str:
        return "the fog" if code == HIDDEN else self._map.territories[code].name

    def _place(self, code: str) -> str:
        return f"{self._name(code)} ({code})"

    def _places(self, codes: Iterable[str]) -> str:
        return listed(map(self._name, codes))
