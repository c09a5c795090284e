// One seat's unsent orders, as canonical lines. The server checks them after every tap, and says what may be
// tapped next (pbmserv/web/drafts.py), so no rule of any game is known here.

const STEPS_KEPT = 100;
const PATIENCE_MILLISECONDS = 20_000;

const isSame = (lines, others) => lines.join("\n") === others.join("\n");

/** What this browser keeps of a page. Where it allows no storage, nothing outlives a reload. */
const kept = {
  get(name) {
    try {
      return JSON.parse(localStorage.getItem(`${location.pathname} ${name}`));
    } catch {
      return null;
    }
  },
  set(name, value) {
    try {
      localStorage.setItem(`${location.pathname} ${name}`, JSON.stringify(value));
    } catch {}
  },
  /** A draft is as secret as orders are, so none may outlast a sign-out. `folder` is that of the boards' pages. */
  dropAll(folder) {
    try {
      for (const name of Object.keys(localStorage)) if (name.startsWith(folder)) localStorage.removeItem(name);
    } catch {}
  },
};

/** What he types or picks in a field outlives a reload. Returns a function that forgets it. */
function keepField(field, name) {
  field.value = kept.get(name) ?? field.value;
  field.oninput = () => kept.set(name, field.value);
  return (shown = "") => {
    field.value = shown;
    kept.set(name, null);
  };
}

class Draft {
  /** The server's latest answer, and the latest drawing that it has sent. */
  checked = null;
  map = null;
  /** What he should be told about the last step, if anything. */
  notice = "";
  isUnanswered = false;
  /** Why the page is out of date, if it is. */
  stale = null;
  pending = 0;
  onchange = () => {};

  #page;
  #queue = Promise.resolve();
  // `standing` and `position` are as the server last told them. `undone` holds the lines before each step.
  #saved = { lines: [], form: "", picks: [], selected: null, undone: [], standing: [], position: null };

  constructor(page, colour) {
    this.#page = page;
    this.colour = colour;
  }

  /** Takes up the draft as this device last had it, perhaps in another tab, or before he signed in. */
  resume() {
    const saved = [this.#name(this.#page.own), this.#name(false)].map(kept.get);
    if (!this.pending) Object.assign(this.#saved, saved.find((each) => each?.opening === this.#page.opening));
    return this.act();
  }

  get isSent() {
    return this.checked.confirmed && isSame(this.checked.lines, this.checked.standing);
  }

  /** He has changed the draft since he last sent it. */
  get isTouched() {
    return !isSame(this.#saved.lines, this.#saved.standing);
  }

  /** Other orders came while he was tapping, and he has yet to say which he means. */
  get clashes() {
    return Boolean(this.checked && this.#saved.position) && !isSame(this.#saved.standing, this.checked.standing);
  }

  /** `choice` is "mailed", "tapped" or "both". */
  settle(choice) {
    const { standing } = this.checked;
    return this.act((draft) => {
      const lines = { mailed: standing, tapped: draft.lines, both: [...new Set([...standing, ...draft.lines])] }[choice];
      Object.assign(draft, { lines, standing, picks: [], selected: null });
    });
  }

  get canUndo() {
    return this.#saved.picks.length + this.#saved.undone.length > 0;
  }

  /** Steps wait their turn, so quick taps on a slow line all count. `step` may change the draft that it is given. */
  act(step = () => {}) {
    this.pending += 1;
    this.onchange();
    return (this.#queue = this.#queue.then(async () => {
      this.isUnanswered = false;
      try {
        await this.#take(step);
      } catch {
        this.isUnanswered = true;
        this.notice = "The server did not answer, so that was not done. Your draft is safe; try again.";
      }
      this.pending -= 1;
      this.onchange();
    }));
  }

  /** Takes back a half-made order's last tap, or else the last change. */
  undo() {
    return this.act((draft) => {
      if (draft.picks.length) draft.picks.pop();
      else if (draft.undone.length) Object.assign(draft, { lines: draft.undone.pop(), selected: null });
    });
  }

  /** What was sent is no longer a draft: the server now says what stands. */
  forget() {
    Object.assign(this.#saved, { lines: [], picks: [], selected: null, undone: [], standing: [], position: null });
    this.#save();
  }

  /** The server's answer about any lines, with no change to the draft. */
  async ask(question) {
    const { board, opening, own, turn } = this.#page;
    const draft = JSON.stringify({ seat: this.colour, opening, made_in: turn, own, drawn: this.checked?.drawn, ...question });
    const signal = AbortSignal.timeout(PATIENCE_MILLISECONDS);
    const response = await fetch(`${board}/draft`, { method: "POST", body: new URLSearchParams({ draft }), signal });
    if (response.status === 404) return { stale: "This board is private, and you are no longer signed in to it." };
    if (response.status === 400 && !this.checked) this.forget();
    if (!response.ok) throw new Error(response.statusText);
    return response.json();
  }

  async #take(step) {
    const [before, draft] = [this.#saved, structuredClone(this.#saved)];
    const action = step(draft);
    const { lines, form, picks, selected } = draft;
    const answer = await this.ask({ lines, form, picks, selected, ...action });
    if ((this.stale = answer.stale ? answer : null)) return;

    const isUndo = draft.undone.length < before.undone.length;
    if (!isUndo && !isSame(answer.lines, before.lines)) draft.undone.push(before.lines);
    this.#saved = {
      lines: answer.lines,
      form: answer.form === form ? form : "",
      picks: answer.picked.map((choice) => choice.key),
      selected: answer.selected,
      undone: draft.undone.slice(-STEPS_KEPT),
      standing: draft.standing,
      position: answer.position,
    };
    this.checked = answer;
    this.map = answer.map ?? this.map;
    this.notice = answer.problem;
    await this.#catchUp(before, answer).finally(() => this.#save());
  }

  /** Orders may have come by mail, or from another device, since the draft was begun. */
  async #catchUp(before, { lines, standing, position }) {
    const { own, simultaneous } = this.#page;
    const isKnown = before.position !== null;
    const hasMoved = isKnown && before.position !== position;
    const hasCome = this.clashes;
    if (own && isKnown && (hasMoved || hasCome)) await seat.refresh();
    const adopt = () => this.#take((draft) => void Object.assign(draft, { lines: standing, standing, picks: [], selected: null }));
    // What has come is his own draft, from a send whose answer was lost.
    if (isSame(standing, lines) || (standing.length && isSame(standing, before.lines))) this.#saved.standing = standing;
    else if (hasCome && isSame(lines, before.standing) && isSame(lines, before.lines)) {
      await adopt();
      this.#saved.undone = [];
      if (isKnown) this.notice = "Your orders were changed by mail, or on another device. These stand now.";
    } else if (hasMoved && simultaneous) this.notice = "Not sent: the board has changed. Check your draft, then send it.";
    else if (hasMoved) {
      await adopt();
      this.notice = "The board has changed, so your draft was put aside. Undo brings it back.";
    }
  }

  #save() {
    kept.set(this.#name(this.#page.own), { ...this.#saved, opening: this.#page.opening });
    if (this.#page.own) kept.set(this.#name(false), null);
  }

  /** His own draft is not shown on a device that has been signed out from elsewhere. */
  #name(isOwn) {
    return `${isOwn ? "own " : ""}draft ${this.colour}`;
  }
}
