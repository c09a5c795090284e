// Turns taps and keys into steps of a draft, and shows the draft: above the map, on it, and in the dock below.

// A tap that misses goes to an open place whose label is this near.
const REACH_PIXELS = 30;

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

/** A button that keeps the focus, by its `name`, when its row is built again. */
const button = (name, onclick, ...children) => element("button", { name, onclick }, ...children);
const sentence = (text) => text && text[0].toUpperCase() + text.slice(1).replace(/[^.?]$/, "$&.");

function toggle(control, is) {
  control.setAttribute("aria-pressed", is);
  return control;
}

class Composer {
  #page = JSON.parse(byId("position").textContent);
  #draft = null;
  #shown = null;
  #drawn = null;
  #usesKeys = false;
  #isWanted = false;
  #emptyTyped;
  #turns;
  #viewport;
  #sending;
  #editor = new Editor((step) => this.#draft.act(step));

  constructor(turns, viewport) {
    this.#turns = turns;
    this.#viewport = viewport;
    this.#sending = new Sending(this.#page);
    turns.onshow = () => {
      const wasActive = document.body.classList.contains("composing");
      this.#drawn = this.#shown = null;
      this.#show();
      if (this.#isActive && !wasActive) this.#frameMap();
      if (wasActive && !this.#isActive) this.#showWholeMap();
    };
    history.scrollRestoration = "manual";
    NARROW.onchange = () => this.#placeMap();
    this.#placeMap();
    this.#listen();
    const colours = Object.keys(this.#page.seats);
    const known = this.#page.own ? colours[0] : kept.get("seat");
    if (colours.includes(known)) this.#sit(known);
  }

  #listen() {
    const act = (step) => this.#draft.act(step);
    for (const input of all("[name=seat]")) {
      input.onchange = () => {
        this.#turns.step(Infinity);
        this.#sit(input.value, true);
      };
    }
    for (const closer of all("#composer [data-close]")) closer.onclick = () => closer.closest("dialog").close();
    // The button is built again with the banner that it stands in.
    document.addEventListener("click", ({ target }) => {
      if (target.id !== "to-map") return;
      this.#turns.step(Infinity);
      this.#frameMap();
    });
    byId("begin").onclick = () => {
      this.#isWanted = true;
      this.#turns.step(Infinity);
      this.#show();
      this.#frameMap();
      all("#forms button")[0].focus({ preventScroll: true });
    };
    byId("undo").onclick = () => this.#draft.undo();
    byId("send").onclick = () => this.#sending.send(this.#draft);
    byId("unfold").onclick = () => this.#unfold(byId("unfold").getAttribute("aria-expanded") !== "true");
    byId("add-typed").onclick = () => this.#addTyped();
    byId("clear").onclick = () => {
      this.#unfold(false);
      act((draft) => void (draft.lines = []));
    };
    byId("map").addEventListener("click", (event) => this.#tap(this.#placeAt(event)));
    document.addEventListener("pointerdown", () => (this.#usesKeys = false));
    document.addEventListener("keydown", (event) => {
      this.#usesKeys = true;
      if (!this.#isActive || event.target.closest("dialog")) return;
      if (event.key === "Escape") act((draft) => void Object.assign(draft, { picks: [], selected: null }));
      if (!["Enter", " "].includes(event.key) || !event.target.matches(".post")) return;
      event.preventDefault();
      this.#tap(event.target.dataset.code);
    });
    // He may have been in his mail program meanwhile.
    document.addEventListener("visibilitychange", () => document.hidden || this.#draft?.resume());
    const observer = new ResizeObserver(() => requestAnimationFrame(() => this.#fit()));
    for (const id of ["brief", "dock"]) observer.observe(byId(id));
  }

  #placeMap() {
    if (isNarrow()) byId("dock").before(byId("viewport"));
    else byId("turns").after(byId("viewport"));
  }

  /** The map is at least as tall as what these leave of the screen. */
  #fit() {
    for (const id of ["brief", "dock"]) document.documentElement.style.setProperty(`--${id}-height`, `${byId(id).offsetHeight}px`);
  }

  get #isActive() {
    return Boolean(this.#draft?.checked) && !this.#isFolded && this.#turns.shown === this.#turns.last;
  }

  /** In another's turn, what little he can order waits behind a button. */
  get #isFolded() {
    const { checked } = this.#draft;
    return Boolean(checked) && !checked.words.length && !checked.lines.length && !this.#isWanted;
  }

  async #sit(colour, hasAsked = false) {
    if (this.#draft) this.#draft.onchange = () => {};
    const draft = (this.#draft = new Draft(this.#page, colour));
    all(`[name=seat][value=${colour}]`)[0].checked = true;
    if (!this.#page.own) kept.set("seat", colour);
    draft.onchange = () => this.#show();
    this.#emptyTyped = keepField(byId("typed"), `${this.#page.own ? "own " : ""}typed ${colour}`);
    byId("whose").textContent = `${this.#page.seats[colour]}, turn ${this.#page.turn}`;
    await draft.resume();
    this.#frameMap();
    if (hasAsked || !this.#isActive) return;
    // The page opens at its news, unless he is in the middle of his orders.
    if (location.hash) byId(location.hash.slice(1))?.scrollIntoView();
    else if (!draft.isTouched || byId("other-seat")) scrollTo(0, 0);
  }

  #frameMap() {
    if (!this.#isActive) return;
    this.#fit();
    this.#viewport.makeLegible();
    this.#viewport.centreOnCrowd(all(`.post.${this.#draft.checked.prompt ? "open" : this.#draft.colour}`));
  }

  /** An earlier turn is looked at whole, with its story below. */
  #showWholeMap() {
    this.#viewport.zoomBy(0);
    this.#fit();
    if (isNarrow()) byId("viewport").scrollIntoView();
  }

  #tap(code) {
    if (!code || !this.#isActive) return;
    all(`.post[data-code="${code}"]`)[0]?.classList.add("tapped");
    this.#unfold(false);
    this.#draft.act(() => ({ tap: code }));
  }

  #placeAt({ target, clientX, clientY }) {
    const { to } = target.dataset;
    if (to) return all(`.post.open[data-code="${to}"]`).length ? to : null;
    const hit = target.closest("[data-code]");
    if (hit?.matches(".post, .open, .chosen")) return hit.dataset.code;
    const away = (post) => Math.hypot(centreOf(post).x - clientX, centreOf(post).y - clientY);
    const [near] = all(".post.open").filter((post) => away(post) < REACH_PIXELS).sort((a, b) => away(a) - away(b));
    return (near ?? hit)?.dataset.code;
  }

  #unfold(is) {
    byId("unfold").setAttribute("aria-expanded", is);
  }

  async #addTyped() {
    const typed = byId("typed").value.trim();
    if (typed) await this.#draft.act(() => ({ typed }));
    byId("typing-problem").textContent = typed && this.#draft.notice;
    if (byId("typing-problem").textContent) return;
    this.#emptyTyped();
    byId("typing").close();
  }

  #show() {
    const draft = this.#draft;
    if (!draft) return;
    byId("composer").setAttribute("aria-busy", draft.pending > 0);
    if (draft.stale) return this.#sending.tellStale(draft);
    if (!draft.pending) for (const post of all(".tapped")) post.classList.remove("tapped");
    const isEarlier = this.#turns.shown !== this.#turns.last;
    byId("begin").hidden = !this.#isFolded;
    byId("brief").hidden = this.#isFolded || (!draft.checked && !draft.notice);
    byId("listing").hidden = isEarlier;
    byId("dock").hidden = !this.#isActive;
    document.body.classList.toggle("composing", this.#isActive);
    this.#showHint(isEarlier);
    if (!this.#isActive) {
      for (const part of all("#map, #map [data-code]")) part.classList.remove("picking", "drafted", "open", "chosen");
      return;
    }
    if (this.#shown !== draft.checked) this.#showChecked(this.#shown, (this.#shown = draft.checked));
    this.#sending.show(draft);
  }

  #showHint(isEarlier) {
    const { notice, checked } = this.#draft;
    const earlier = "This is an earlier turn. Go to the latest to give orders.";
    const done = checked && this.#draft.isSent && checked.advice && "Your orders are in. Tap one above to change it.";
    byId("hint").textContent = isEarlier ? earlier : notice || done || checked?.advice || checked?.prompt;
    byId("hint").classList.toggle("trouble", Boolean(notice) && !isEarlier);
  }

  #showChecked(before, checked) {
    const focused = document.activeElement;
    const wasOnMap = byId("map").contains(focused);
    this.#showMap(checked);
    this.#showOrders(checked);
    this.#showForms(checked);
    this.#showChoices(checked);
    this.#editor.show(checked);
    byId("undo").disabled = !this.#draft.canUndo;
    if (this.#usesKeys && (wasOnMap || byId("composer").contains(focused) || !focused.isConnected)) {
      this.#keepFocus(focused, wasOnMap);
    }
    const asksAnew = before && (before.form !== checked.form || before.picked.length < checked.picked.length);
    if (asksAnew) this.#viewport.reveal(all("#map :is(.post, .fleet, .buoy).open"), all(".post.chosen"));
  }

  #showMap({ choices, picked, lines }) {
    const map = byId("map");
    if (this.#drawn !== this.#draft.map) {
      this.#drawn = this.#draft.map;
      map.replaceChildren(...element("template", { innerHTML: this.#drawn }).content.firstElementChild.childNodes);
    }
    const [open, chosen] = [choices, picked].map((list) => new Set(list.map((choice) => choice.place)));
    map.classList.toggle("picking", choices.some((choice) => choice.place));
    map.classList.toggle("drafted", lines.length > 0);
    const asksForNavy = choices.some(({ key, place }) => place && key !== place);
    for (const part of all("#map [data-code]")) {
      part.classList.toggle("open", open.has(part.dataset.code) && (asksForNavy || !part.matches(".fleet")));
      part.classList.toggle("chosen", chosen.has(part.dataset.code));
      if (!part.matches(".post")) continue;
      for (const [name, value] of [["role", "button"], ["tabindex", 0]]) {
        if (part.matches(".open, .chosen")) part.setAttribute(name, value);
        else part.removeAttribute(name);
      }
    }
  }

  #showOrders({ rows, selected }) {
    const items = rows.map(({ title, note, warning, fault }, index) => {
      const select = () => {
        this.#unfold(false);
        this.#draft.act((draft) => void Object.assign(draft, { picks: [], selected: index }));
      };
      const row = button(`order ${index}`, select, element("b", {}, title), " ", element("small", {}, sentence(fault || warning || note)));
      return element("li", { className: fault ? "fault" : warning ? "warning" : "" }, toggle(row, index === selected));
    });
    byId("orders").replaceChildren(...items);
    byId("count").textContent = `${rows.length || "No"} order${rows.length === 1 ? "" : "s"}`;
    byId("unfold").disabled = byId("clear").disabled = !rows.length;
    scrollWithin(byId("orders"), items[selected ?? items.length - 1]);
  }

  #showForms({ forms, form, words, lines }) {
    const use = (label) => this.#draft.act((draft) => void Object.assign(draft, { form: label, picks: [], selected: null }));
    const tabs = forms.map((label) => toggle(button(`form ${label}`, () => use(label), label), label === form));
    byId("forms").replaceChildren(...tabs, button("type", () => byId("typing").showModal(), "Type…"));
    scrollWithin(byId("forms"), tabs[forms.indexOf(form)]);

    // A second tap must not take a word back unnoticed, so it opens the word's order, where ✕ does that.
    const say = (line) => this.#draft.act((draft) => {
      if (draft.lines.includes(line)) draft.selected = draft.lines.indexOf(line);
      else Object.assign(draft, { lines: [...draft.lines, line], form: "", picks: [], selected: null });
    });
    const switches = words.map(({ line, label }) => toggle(button(`word ${line}`, () => say(line), label), lines.includes(line)));
    byId("words").replaceChildren(...switches);
  }

  #showChoices({ choices, selected }) {
    byId("choices").hidden = selected !== null;
    byId("choices").replaceChildren(...choices.map(({ key, label, place }) => {
      const choose = () => {
        this.#viewport.reveal(all(`.post[data-code="${place}"]`));
        this.#draft.act(() => ({ choose: key }));
      };
      return button(`choice ${key}`, choose, label);
    }));
  }

  /** The focus stays where it was if it can, and otherwise goes to the next thing to do. */
  #keepFocus(focused, wasOnMap) {
    const hasPicked = this.#draft.checked.picked.length > 0;
    const same = wasOnMap ? `.post.open[data-code="${focused.dataset.code}"]` : `#composer [name="${focused.name}"]`;
    const next = wasOnMap ? ".post.open" : "#choices button, #done";
    const candidates = [...(wasOnMap && hasPicked ? [] : [focused, ...all(same)]), ...all(next), ...all("#forms button")];
    const canFocus = (each) => each.getClientRects().length && each.matches("[tabindex], :enabled, a");
    candidates.find(canFocus)?.focus({ preventScroll: !wasOnMap });
  }
}

/** Brings an item into view in its own row or list, and leaves the page where it is. */
function scrollWithin(box, item) {
  if (!item) return;
  const [outer, inner] = [box, item].map((each) => each.getBoundingClientRect());
  const beyond = (start, end) => Math.min(inner[start] - outer[start], Math.max(inner[end] - outer[end], 0));
  box.scrollBy(beyond("left", "right"), beyond("top", "bottom"));
}
