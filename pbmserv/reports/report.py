"""Reports: what a reader must do, then what he needs to decide it, then what happened and the rest."""

from collections.abc import Iterator

from pbmserv.engine.narration.teams import line_up
from pbmserv.engine.teams import is_one_side, mates_of
from pbmserv.notices import Report
from pbmserv.prose.document import Block, Callout, Document, Link, Paragraph, Picture, SmallPrint, Verbatim
from pbmserv.prose.words import counted, listed, local_time
from pbmserv.reports.board_mail import BoardMail, terms_of
from pbmserv.reports.order_lists import refusals, waiting_plans
from pbmserv.reports.position import Position

_SECOND_MAIL = "The word WAIT holds a turn until its deadline, and UNDO takes back your last mail."
_AHEAD = "To order ahead, put the word Turn and its number above the lines that are to wait."
_FEWER_REPORTS = 'To get only the reports that ask for your turn, answer with "REPORTS mine".'
_MORE_REPORTS = 'To get a report after every player\'s turn, answer with "REPORTS all".'
_HOW_TO_TALK = {
    "open": 'To talk, put "PRESS name" or "PRESS all" above your words and "ENDPRESS" below them.',
    "public": 'To talk to the table, put "PRESS all" above your words and "ENDPRESS" below them.',
    "none": "",
}


class ReportMail(BoardMail):
    def report(self, notice: Report) -> tuple[str, Document]:
        view, names, position = self._view, self._facts.names, Position(self._view, self._facts)
        headline, lead = ("", "") if notice.hypothetical else self._lead(notice)
        is_playing = (
            view.seat in view.progress.alive and self._facts.status != "over" and not notice.hypothetical
        )
        told = [*map(self._decoded, notice.earlier_views), view]
        return f"Turn {self._turn}: {notice.headline or headline}", self._document(
            *(block for block in notice.preface if isinstance(block, Callout)),
            *([Callout(lead)] if lead else []),
            *self._link(),
            *(block for block in notice.preface if not isinstance(block, Callout)),
            *line_up(view, names),
            *([] if notice.hypothetical else self._table_news()),
            *(self._plan_given(notice) if notice.plan_refused is not None else []),
            *(self._narrator.instructions(view, names, notice.knows_orders) if is_playing else []),
            *self._map(),
            *(position.neighbours() if is_playing else []),
            *(self._narrator.belongings(view, names) if is_playing else []),
            *waiting_plans(notice.plans),
            *(block for each in told for block in self._narrator.story(each, names)),
            *position.standings(),
            *self._chart(notice),
            *position.board(),
            *([] if is_playing else position.navies()),
            *self._small_print(notice),
        )

    def _lead(self, notice: Report) -> tuple[str, str]:
        """What the reader must do, and by when: for the subject, and for the top of the mail."""
        facts, view = self._facts, self._view
        if facts.status == "over":
            has_won = view.seat in facts.winners and is_one_side(view.progress.teams, facts.winners)
            own = ("Your team wins! " if view.progress.teams else "You win! ") * has_won
            return "the game is over", f"{own}The game is over. {facts.ending}"
        due = f"by {local_time(facts.deadline, self._recipient.zone)}" if facts.deadline else ""
        if view.seat in view.progress.waiting:
            task, when = self._narrator.task(view), due or "when you like, as the board is paused"
            return task[:1].lower() + task[1:], f"{task} {when}. Just answer this mail."
        if view.progress.simultaneous and not facts.waiting and facts.status == "active":
            return "it runs at once", "Everybody is ready, so this turn runs at once. Answer the next report."
        others = self._named(facts.waiting or view.progress.acting)
        state = f"The turn waits for {others}, and {'is due ' + due if due else 'is paused'}."
        if view.seat is None:
            return "the board", state
        if view.seat not in view.progress.alive:
            is_spared = notice.own_turns_only and not view.progress.simultaneous
            later = "you will hear how it ends" if is_spared else "its reports will keep coming"
            has_hope = any(mate in view.progress.alive for mate in mates_of(view.progress.teams, view.seat))
            hope = " If your team wins, you win with it." * has_hope
            return "you are out", f"You are out of the game, but {later}.{hope} {state}"
        return "nothing to do", f"You have nothing to do now. {state}"

    def _link(self) -> Iterator[Block]:
        """The board's page. It holds no secret, since a report may be forwarded."""
        view, url = self._view, f"{self._recipient.web_url}/boards/{self._facts.number}"
        if self._recipient.web_url:
            is_awaited = view.seat in view.progress.waiting and self._facts.status != "over"
            label = "Or use the web page" if is_awaited else "See it on the web"
            yield Link(label, f"{url}?seat={view.seat}" if view.seat else url)

    def _table_news(self) -> Iterator[Block]:
        facts = self._facts
        if self._turn == 1 and facts.status != "over" and self._view.seat:
            master = f"The game master is {facts.master}." if facts.master else "There is no game master."
            seats = (name if name == colour else f"{name} ({colour})" for colour, name in facts.names.items())
            table = "" if self._view.progress.teams else f" At the table are {listed(seats)}."
            yield Paragraph(f"You are {self._view.seat}.{table} {master} {self._way_out()}")
        if backers := self._named(facts.want_draw):
            yield Paragraph(f"A draw is on offer, backed by {backers}. Answer with ACCEPT or REJECT.")

    def _way_out(self) -> str:
        facts = self._facts
        if not facts.arranged_by:
            return f'If you do not want this game, answer with "RESIGN {facts.number}".'
        cost = "lose this game at once" if facts.arranged_by == "ladder" else "score nothing at this board"
        return f"If you resign, even now, you {cost}{', and it is rated as a loss' * facts.rated}."

    def _plan_given(self, notice: Report) -> Iterator[Block]:
        refused = notice.plan_refused or ()
        words = "The plan that you sent ahead for this turn now stands, as if you had just sent it."
        if refused:
            words += f" But {counted(len(refused), 'line was', 'lines were')} refused."
        yield Callout(words, alarm=True) if refused else Paragraph(words)
        yield from refusals(self._words.refusals_heading, refused)

    def _chart(self, notice: Report) -> Iterator[Block]:
        if self._recipient.draw and notice.history:
            from pbmserv.drawing.png import draw_chart

            alt = "Chart of each player's armies and territories over the game."
            yield Picture("chart", alt, draw_chart(notice.history, self._facts.names))

    def _small_print(self, notice: Report) -> Iterator[Block]:
        facts, terms = self._facts, "; ".join(terms_of(self._facts, self._view))
        yield SmallPrint(f'This board: {terms}. For the rules, mail "{facts.game} help".')
        if self._view.seat and facts.status != "over":
            talk = _HOW_TO_TALK[facts.press]
            if talk and self._view.progress.teams:
                talk += ' Only your mates read what you send with "PRESS team".'
            talk += ' "PRESS master" reaches the master.' * bool(facts.master)
            yield SmallPrint(f"An answer may also hold SHOW, or PROPOSE for a draw. {talk.strip()}".strip())
            yield SmallPrint("You can also tell of your days away, or ask for HELP, in your own words.")
            if self._view.progress.simultaneous:
                yield SmallPrint(f"{_SECOND_MAIL} {_AHEAD * bool(self._game.turns_ahead)}".strip())
            else:
                yield SmallPrint(_MORE_REPORTS if notice.own_turns_only else _FEWER_REPORTS)
        elif self._view.seat:
            yield Paragraph("Another game? Answer with the word REMATCH, and the same table is invited.")
        if facts.seed:
            command = f"{facts.game} history {facts.number}"
            yield SmallPrint(f'Fair play: "{command}" gets the record, which replays from this seed:')
            yield Verbatim([facts.seed])
        if facts.seed or self._turn == 1:
            yield SmallPrint(self._words.seed_hash_lead)
            yield Verbatim([facts.seed_hash])
