"""The words of the junior game's mails: short and plain, for a child of eight."""

from collections.abc import Iterator, Sequence

from pbmserv.engine.holdings import held_by
from pbmserv.engine.narration.protocol import Vocabulary
from pbmserv.engine.narration.voice import Voice
from pbmserv.engine.orders import End, Place
from pbmserv.engine.view import NEUTRAL, Names, PlayerId
from pbmserv.games.junior.rules.battle import loser_of
from pbmserv.games.junior.rules.options import MAP, clock_seconds
from pbmserv.games.junior.rules.orders import Attack, Walk
from pbmserv.games.junior.rules.play import attacks_open_to, chain_from, land
from pbmserv.games.junior.rules.state import Event, FinalBattle, Foreseen, Fought, JuniorView, Placed, Walked
from pbmserv.prose.document import Block, Bullets, Callout, Heading, Item, Paragraph, Verbatim
from pbmserv.prose.durations import spell_duration
from pbmserv.prose.words import armies, listed

_MOST_FINAL_ROLLS = 200


class JuniorNarrator:
    vocabulary = Vocabulary(
        place="land",
        places="lands",
        neutrals="guards",
        tells_income=False,
        refused=("needs fixing", "need fixing"),
        refusals_heading="Please fix this",
        ignored_heading="These lines did not look like orders",
        none_accepted="Oops!",
        nothing_ran="Nothing on the board has changed.",
        turn_ran="Another mail shows the board as it is now. Answer that one next time.",
        seed_hash_lead="For grown-ups: the dice are fair, and come from a seed with this SHA-256:",
    )

    def task(self, view: JuniorView) -> str:
        return "Play your turn" if view.turn.to_place else "Finish your turn"

    def instructions(self, view: JuniorView, names: Names, brief: bool = False) -> Sequence[Block]:
        if view.progress.winners:
            return []
        if view.seat not in view.progress.waiting:
            player = view.turn.player
            turn = "" if view.seat == player else f"It is {_Voice(view.seat, names).who(player)}'s turn. "
            return [Paragraph(f"{turn}You will get a mail when it is your turn."), _clock(view)]
        steps = list(_steps(view))
        if brief:
            examples = [line for step in steps if isinstance(step, Verbatim) for line in step.lines]
            steps = [Paragraph("Answer with one order on each line, like this:"), Verbatim(examples)]
        return [*self.dealt(view), *steps, _clock(view)]

    def dealt(self, view: JuniorView) -> Sequence[Block]:
        return list(_turn_opening(view)) if view.seat in view.progress.waiting else []

    def story(self, view: JuniorView, names: Names) -> Sequence[Block]:
        if view.last is None:
            return []
        voice = _Voice(view.seat, names)
        player = view.last.player
        lost = [
            land(event.target)
            for event in view.last.events
            if isinstance(event, Fought) and event.survivors and event.defender == view.seat
        ]
        return [
            *([Paragraph(f"Oh no! {voice.who(player)} took {listed(lost)} from you.")] if lost else []),
            Heading(f"What {voice.who(player)} did"),
            *voice.tell(player, view.last.events),
            *_ending(view, voice),
        ]

    def belongings(self, view: JuniorView, names: Names) -> Sequence[Block]:
        """Nobody keeps cards or standing orders in this game."""
        return []

    def receipt(self, view: JuniorView, names: Names, advises: bool = True) -> Sequence[Block]:
        turn = view.turn
        if view.seat != turn.player:
            return []
        blocks = list(_Voice(view.seat, names).tell(turn.player, turn.events[turn.latest :]))
        for note in turn.notes:
            outcome = "only partly worked" if note.kind == "cut" else "did not happen"
            blocks += [Paragraph(f"This line {outcome}: {note.reason}."), Verbatim([note.text])]
        if len(view.progress.alive) == 1:
            return [*blocks, Callout("You have beaten everyone. You win!")]
        if turn.ended:
            return [*blocks, Paragraph("Your turn is over. Well played!")]
        if not advises:
            return [*blocks, Callout("It is still your turn.")]
        blocks = blocks or [Paragraph("Please try again, and send every line that you want to play.")]
        return [*blocks, Callout("It is still your turn."), *_steps(view)]

    def preview(self, view: JuniorView, names: Names) -> Sequence[Block]:
        note = Paragraph("This is only pretend. No dice were rolled, and the real game has not changed.")
        return [note, *_Voice(view.seat, names).tell(view.turn.player, view.turn.events)]


def _turn_opening(view: JuniorView) -> Iterator[Block]:
    turn = view.turn
    if turn.card:
        is_lucky = Placed(turn.card, 1, "card") in turn.events
        luck = "It is your land, so it got an extra army!" if is_lucky else "It was not yours this time."
        yield Paragraph(f"Your card is {land(turn.card)}. {luck}")
    yield Paragraph(f"Your die shows {turn.move_die}. That is how many armies may move between your lands.")


def _steps(view: JuniorView) -> Iterator[Block]:
    """The steps of a turn, with examples that are legal for him in the order given."""
    board, turn = view.board, view.turn
    held = held_by(MAP, board, turn.player)
    attacks = attacks_open_to(board, turn.player)
    attack = max(attacks, key=lambda attack: board[attack.source].armies, default=None)
    yield Paragraph("Answer this mail. Write each order on its own line.")
    if turn.to_place:
        yield Paragraph("First, put your new army on one of your lands, like this:")
        yield Verbatim([str(Place(attack.source if attack else held[0], turn.to_place))])
    if turn.moves_left and (walk := _example_walk(view, held, attack)):
        yield Paragraph(f"You may move up to {armies(turn.moves_left)} through your own lands, like this:")
        yield Verbatim([str(walk)])
    if attack and board[attack.source].armies + turn.to_place > 1:
        yield Paragraph("You may attack a land next to yours as often as you like, like this:")
        yield Verbatim([str(attack)])
    yield Paragraph("When you have finished your turn, write this:")
    yield Verbatim([str(End())])


def _example_walk(view: JuniorView, held: Sequence[str], attack: Attack | None) -> Walk | None:
    front = attack.source if attack else None
    walks = [
        Walk(source, 1, target)
        for source in held
        if view.board[source].armies > 1 + (source == front)
        for target in sorted(chain_from(view.board, source) - {source})
    ]
    return max(walks, key=lambda walk: walk.target == front, default=None)


def _clock(view: JuniorView) -> Paragraph:
    left = view.turn.seconds_left
    if left == 0:
        return Paragraph("Time is up, so this is the last round! Whoever has the most lands wins.")
    if left is None:
        time = f"The game lasts {spell_duration(clock_seconds(view.options))} from the first order."
    else:
        time = f"When this turn began, the game had {spell_duration(left)} left."
    return Paragraph(f"{time} When time is up, whoever has the most lands wins.")


def _ending(view: JuniorView, voice: "_Voice") -> Iterator[Block]:
    if not view.progress.winners:
        return
    (winner,) = view.progress.winners
    if view.final_battle:
        yield Heading("The last battle")
        yield from voice.tell_final(view.final_battle)
        reason = "won the last battle"
    elif len(view.progress.alive) == 1:
        reason = "beat all the other players"
    else:
        reason = "had the most lands when time ran out"
    cheer = "Well done!" if view.seat == winner else "What a good game!"
    yield Paragraph(f"{voice.subject(winner)} {reason}. {cheer}")


class _Voice(Voice):
    """Tells events to one reader."""

    def who(self, player: PlayerId) -> str:
        return "the guards" if player == NEUTRAL else super().who(player)

    def subject(self, player: PlayerId) -> str:
        return "The guards" if player == NEUTRAL else super().subject(player)

    def tell(self, player: PlayerId, events: Sequence[Event]) -> Iterator[Block]:
        for event in events:
            if isinstance(event, Fought):
                yield from self._battle(player, event)
            else:
                yield Paragraph(self._sentence(player, event))

    def _sentence(self, player: PlayerId, event: Placed | Walked | Foreseen) -> str:
        who = self.subject(player)
        if isinstance(event, Walked):
            way = f"out of {land(event.source)} and into {land(event.target)}"
            return f"{who} moved {armies(event.count)} {way}."
        if isinstance(event, Foreseen):
            odds = f"wins about {event.percent} times out of 100"
            return f"An attack on {land(event.target)} that starts in {land(event.source)} {odds}."
        if event.by == "card":
            return f"{who} drew the card for {land(event.territory)} and got an extra army there."
        if event.by == "server":
            return f"The game chose {land(event.territory)} for the new army that {self.who(player)} forgot."
        return f"{who} chose {land(event.territory)} for the new army."

    def _battle(self, player: PlayerId, battle: Fought) -> Iterator[Block]:
        target = land(battle.target)
        but_one = " One had to stay home." if battle.attackers < battle.die else ""
        yield Paragraph(
            f"{self.subject(player)} attacked {target} with armies from {land(battle.source)}. "
            f"The die showed {battle.die}.{but_one} "
            f"So {armies(battle.attackers)} went to fight {battle.defenders}."
        )
        if battle.rolls:
            yield Bullets([self._roll((player, battle.defender), roll) for roll in battle.rolls])
        if not battle.survivors:
            yield Paragraph(f"{self.subject(battle.defender)} kept {target}.")
            return
        out = f" That knocked {self.who(battle.defender)} out of the game." if battle.knocked_out else ""
        yield Paragraph(f"{self.subject(player)} won {target}! {armies(battle.survivors)} marched in.{out}")

    def _roll(self, sides: Sequence[PlayerId], roll: Sequence[int]) -> Item:
        thrown = [(side, die) for side, die in zip(sides, roll, strict=True) if die]
        said = " ".join(f"{self.subject(side)} rolled {die}." for side, die in thrown)
        loser = loser_of(roll)
        return Item(f"{said} A tie!" if loser is None else f"{said} {self.subject(sides[loser])} lost one.")

    def tell_final(self, battle: FinalBattle) -> Iterator[Block]:
        forces = " ".join(
            f"{self.subject(side)} brought {armies(count)}." for side, count in battle.armies.items()
        )
        yield Paragraph(f"Time ran out with a tie for the most lands, so there was one last battle. {forces}")
        if len(battle.rolls) > _MOST_FINAL_ROLLS:
            yield Paragraph(f"It took {len(battle.rolls)} rolls. Here are the last of them.")
        yield Bullets([self._roll(list(battle.armies), roll) for roll in battle.rolls[-_MOST_FINAL_ROLLS:]])
