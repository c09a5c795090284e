// For a player who is signed in: sends his orders, votes and press, and keeps the page up to date.

const NO_ANSWER = "No answer came from the server, so this may not have been sent. Try again: if it did arrive, it counts only once.";

class OwnSeat {
  /** The board's seat.json. It never passes into a later turn, whose stamp would let old orders through. */
  data = JSON.parse(byId("seat-data").textContent);
  #turns;
  // The stamps of what has had no answer yet. Sent again with its own, it counts once.
  #unanswered = new Map();

  start(turns) {
    this.#turns = turns;
    document.addEventListener("click", async (event) => {
      const vote = event.target.dataset?.vote;
      if (vote) byId("voted").textContent = (await this.send(vote)).message;
    });
    const form = byId("write-press");
    if (form) {
      const [forgetTo, forgetText] = ["to", "text"].map((name) => keepField(form.elements[name], `${this.data.seat} message ${name}`));
      form.onsubmit = (event) => this.#sendPress(event, form, () => {
        // The reader stays chosen while the page is open, but not for another day.
        forgetTo(form.elements.to.value);
        forgetText();
      });
    }
    const { turn, status } = this.data;
    byId("new-turn").hidden = (kept.get("turn") ?? turn) === turn || status === "over";
    kept.set("turn", turn);
  }

  /** Resolves to the server's answer, or to one whose status is "failed". */
  send(orders) {
    return this.#post("send", { orders });
  }

  async #sendPress(event, form, empty) {
    event.preventDefault();
    const { to, text } = form.elements;
    if (!text.value.trim()) return empty();
    const answer = await this.#post("press", { to: to.value, text: text.value });
    const status = form.querySelector("[role=status]");
    status.textContent = answer.status === "taken" ? "Your message is sent." : answer.message;
    status.classList.toggle("alarm", answer.status !== "taken");
    if (answer.status === "taken") empty();
  }

  async #post(route, fields) {
    const { number, guard } = this.data;
    const sent = JSON.stringify(fields);
    const stamp = this.#unanswered.get(sent) ?? this.data.stamp;
    this.#unanswered.set(sent, stamp);
    const request = {
      method: "POST",
      headers: { Accept: "application/json" },
      body: new URLSearchParams({ ...fields, stamp, guard }),
    };
    let answer;
    try {
      answer = await (await fetch(`${number}/${route}`, request)).json();
    } catch {
      return { status: "failed", message: NO_ANSWER };
    }
    if (answer.status === "failed") return answer;
    await this.refresh(answer.seat);
    this.#unanswered.delete(sent);
    return answer;
  }

  #isSameTurn(data) {
    const turnOf = ({ stamp }) => stamp.slice(0, stamp.lastIndexOf("."));
    return Boolean(data) && turnOf(data) === turnOf(this.data);
  }

  /** Brings all but the draft up to date. */
  async refresh(data) {
    if (this.#isSameTurn(data)) this.data = data;
    let page;
    try {
      page = new DOMParser().parseFromString(await (await fetch(this.data.number)).text(), "text/html");
    } catch {
      // What was sent has been answered, and that must not be reported as a failure.
      return;
    }
    const isCurrent = this.#isSameTurn(JSON.parse(page.getElementById("seat-data")?.textContent ?? null));
    byId("outdated").hidden = isCurrent;
    for (const part of page.querySelectorAll(isCurrent ? "[data-live]" : "#said")) byId(part.id)?.replaceWith(part);
    if (isCurrent) this.#turns.refresh(page);
    showLocalTimes();
  }
}

const seat = byId("seat-data") && new OwnSeat();

function showLocalTimes() {
  for (const time of document.querySelectorAll("time:not([data-chosen])")) {
    time.textContent = new Date(time.dateTime).toLocaleString(undefined, {
      weekday: "short", day: "numeric", month: "short", hour: "numeric", minute: "2-digit", timeZoneName: "short",
    });
  }
}

function offerOwnZone() {
  const [button, zone] = [byId("own-zone"), Intl.DateTimeFormat().resolvedOptions().timeZone];
  if (!button || zone === byId("zone").value) return;
  button.hidden = false;
  button.textContent = `Use this device's: ${zone}`;
  button.onclick = () => (byId("zone").value = zone);
}
