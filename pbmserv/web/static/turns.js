// Steps through the turns. A replay holds every frame; the served page fetches each when it is wanted.

const PLAY_MILLISECONDS = 900;
const FRAMES_KEPT = 200;
const FRAME_PARTS = ["caption", "map", "standings", "story"];
const STEPS = { first: -Infinity, back: -1, on: 1, last: Infinity };

class Turns {
  #slider = byId("slider");
  #fetched = new Map();
  #timer = null;
  #isLoading = false;
  last = Number(this.#slider.max);
  shown = Number(this.#slider.value);
  wanted = this.shown;
  onshow = () => {};
  #board = byId("turns").dataset;
  // The colour whose view of a finished game in fog is shown, or "" for the whole truth.
  #shownAs = this.#board.as;
  #wantedAs = this.#shownAs;
  #viewers = [...document.querySelectorAll("#viewers a")];

  constructor() {
    for (const [id, step] of Object.entries(STEPS)) {
      byId(id).onclick = (event) => {
        event.preventDefault();
        this.step(step);
      };
    }
    for (const link of this.#viewers) {
      link.onclick = (event) => {
        event.preventDefault();
        this.#wantedAs = link.dataset.as;
        this.#go(this.wanted);
      };
    }
    this.#slider.oninput = () => this.step(this.#slider.value - this.wanted);
    byId("play").onclick = () => (this.#timer ? this.#pause() : this.#play());
    if ("replay" in this.#board) {
      addEventListener("hashchange", () => this.#followHash());
      this.#followHash();
    }
  }

  /** Shows the present from a newer copy of the page, which may have one step more. */
  refresh(page) {
    this.#pause();
    this.#fetched.clear();
    this.last = this.#slider.max = Number(page.getElementById("slider").max);
    this.wanted = this.#slider.value = this.last;
    this.#show(this.last, FRAME_PARTS.map((id) => page.getElementById(id)));
    this.#showAddress();
  }

  #followHash() {
    const [, number = 0, as] = /^#turn=(\d+)(?:&as=(\w+))?$/.exec(location.hash) ?? [];
    this.#wantedAs = this.#viewers.some((link) => link.dataset.as === as) ? as : "";
    this.#go(Number(number));
  }

  /** The plain address of a running board is its present, so a reload never stops at an old turn. */
  #address(number, as = this.#shownAs) {
    if ("replay" in this.#board) return `#turn=${number}${as && `&as=${as}`}`;
    const url = new URL(location);
    if (as) url.searchParams.set("as", as);
    else url.searchParams.delete("as");
    if (number === this.last && !("over" in this.#board)) url.searchParams.delete("turn");
    else url.searchParams.set("turn", number);
    return url;
  }

  #showAddress() {
    for (const [id, by] of Object.entries(STEPS)) byId(id).href = this.#address(this.#within(this.shown + by));
    for (const link of this.#viewers) {
      link.href = this.#address(this.shown, link.dataset.as);
      if (link.dataset.as === this.#shownAs) link.setAttribute("aria-current", "true");
      else link.removeAttribute("aria-current");
    }
    history.replaceState(null, "", this.#address(this.shown));
  }

  #within(number) {
    return Math.min(Math.max(number, 0), this.last);
  }

  step(by) {
    this.#pause();
    this.#go(this.wanted + by);
  }

  /** One frame is loaded at a time, so a slider dragged over 500 turns asks for only a few. */
  async #go(number) {
    this.wanted = this.#slider.value = this.#within(number);
    if (this.#isLoading) return;
    this.#isLoading = true;
    try {
      while (this.shown !== this.wanted || this.#shownAs !== this.#wantedAs) {
        const [loading, as] = [this.wanted, this.#wantedAs];
        this.#show(loading, [...(await this.#frame(loading, as)).content.cloneNode(true).children]);
        this.#shownAs = as;
      }
    } catch {
      this.#pause();
      this.wanted = this.#slider.value = this.shown;
      this.#wantedAs = this.#shownAs;
      byId("caption").textContent = "No answer; try again";
    } finally {
      this.#isLoading = false;
    }
    this.#showAddress();
  }

  async #frame(number, as) {
    const key = `${number}${as}`;
    const known = byId(`turn-${key}`) ?? this.#fetched.get(key);
    if (known) return known;
    const response = await fetch(`${this.#board.board}/turns/${number}${as && `?as=${as}`}`);
    if (!response.ok) throw new Error(response.statusText);
    const template = document.createElement("template");
    template.innerHTML = await response.text();
    this.#keep(key, template);
    return template;
  }

  #keep(key, template) {
    if (this.#fetched.size >= FRAMES_KEPT) this.#fetched.clear();
    this.#fetched.set(key, template);
  }

  #show(number, parts) {
    for (const part of parts) byId(part.id).replaceChildren(...part.childNodes);
    this.shown = number;
    this.onshow();
  }

  #play() {
    if (this.wanted === this.last) this.#go(0);
    byId("play").textContent = "Pause";
    this.#timer = setInterval(() => {
      this.#go(this.shown + 1);
      if (this.wanted === this.last) this.#pause();
    }, PLAY_MILLISECONDS);
  }

  #pause() {
    clearInterval(this.#timer);
    this.#timer = null;
    byId("play").textContent = "Play";
  }
}
