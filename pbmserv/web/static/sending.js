// Says whether a draft has been sent, and sends it: from the page if he is signed in, and otherwise by mail.

// Some mail programs cut a longer link without a word.
const LONGEST_MAILTO = 2000;

const paragraphs = (...texts) => texts.map((text) => element("p", {}, text).outerHTML).join("");

class Sending {
  #page;
  #isSending = false;
  #mustReload = false;
  #isUnanswered = false;
  // Send was pressed, and waits for him to settle a clash.
  #isHeld = false;

  constructor(page) {
    this.#page = page;
    byId("copy").onclick = () => this.#copy();
    byId("answer").onclose = () => this.#mustReload && location.replace(location.pathname);
  }

  show(draft) {
    const { rows, rolls, text, ends_turn } = draft.checked;
    if (draft.clashes && !draft.pending && !this.#isSending) this.#offerChoice(draft);
    const [kind, words] = this.#state(draft);
    Object.assign(byId("verdict"), { className: kind, textContent: words });
    let label = rolls ? "Send and roll" : ends_turn ? "Send and end" : "Send";
    if (!this.#page.own) label = "Send by mail";
    else if (this.#isSending) label = "Sending…";
    else if (draft.isSent) label = "Sent ✓";
    byId("send").textContent = label;
    byId("send").disabled = !text || draft.isSent || rows.some((row) => row.fault);
  }

  #state(draft) {
    const { rows, remark, standing, waiting, text, rolls } = draft.checked;
    const [refused, risky] = [rows.find((row) => row.fault), rows.find((row) => row.warning)];
    if (draft.clashes) return ["fault", "Not sent. Other orders came meanwhile."];
    if (refused) return ["fault", `This cannot be sent: ${refused.fault}.`];
    if (draft.isSent && waiting) return ["sent", `Sent. ${remark || "The turn stays open until its deadline."}`];
    if (draft.isSent) return ["sent", "Sent, and you are ready. You may change your orders until the turn runs."];
    if (!text) return ["", this.#page.own && waiting ? this.#reminder(remark) : remark];
    let advice = standing.length ? "Sending replaces what you sent before." : "";
    if (rolls && this.#page.own) advice = "Send to see the dice.";
    const lead = this.#page.own ? "Not sent yet." : "A draft, kept on this device.";
    return [risky ? "warning" : "", `${lead} ${sentence(risky?.warning) || remark || advice}`];
  }

  #reminder(remark) {
    if (this.#page.simultaneous) return `You have sent nothing this turn. ${remark}`;
    return remark || "Send as often as you like. To finish, end your turn and send that.";
  }

  async send(draft) {
    if (this.#isSending) return;
    this.#isSending = true;
    try {
      // Taps may still be on their way, and orders may have come by mail.
      await draft.act();
      if (draft.isUnanswered) return this.#tellFailure("Not sent", "The server did not answer. Your draft is safe.", () => this.send(draft));
      this.#isHeld = draft.clashes;
      if (draft.stale || draft.clashes || draft.notice || byId("send").disabled) return byId("answer").open && !draft.stale && byId("answer").close();
      if (this.#page.own) await this.#post(draft, draft.checked.text);
      else this.#offerMail(draft.checked);
    } finally {
      this.#isSending = false;
      draft.onchange();
    }
  }

  #offerChoice(draft) {
    const { standing, lines } = draft.checked;
    byId("mailed").textContent = standing.join("\n") || "no orders";
    byId("tapped").textContent = lines.join("\n") || "no orders";
    const [mailed, tapped, both] = all("#clash button");
    const verb = this.#isHeld ? "Send" : "Use";
    [tapped.textContent, both.textContent] = [`${verb} the tapped`, `${verb} both`];
    for (const choice of [mailed, tapped, both]) {
      choice.onclick = async () => {
        const sends = this.#isHeld && choice !== mailed;
        this.#isHeld = false;
        byId("clash").close();
        await draft.settle(choice.value);
        if (sends) await this.send(draft);
      };
    }
    if (!byId("clash").open) byId("clash").showModal();
  }

  tellStale({ stale: { stale: why, has_run }, isTouched, checked }) {
    if (this.#mustReload) return;
    this.#mustReload = true;
    const isUnsent = isTouched && this.#page.own && !this.#isUnanswered;
    const earlier = checked?.confirmed || checked?.standing.length ? "The orders that you had sent before were played." : "Any orders that you had sent before were played.";
    const told = [why, has_run && earlier, isUnsent && "Your latest taps were not sent."];
    this.#tell(isUnsent ? "Not sent" : "This page is out of date", paragraphs(...told.filter(Boolean)), "Load the page again");
  }

  #tellFailure(title, message, retry) {
    this.#tell(title, paragraphs(message), "Close", { label: "Try again", act: retry, isMain: true });
  }

  async #post(draft, text) {
    byId("again").disabled = true;
    const { status, turn_ran, message, html } = await seat.send(text);
    this.#mustReload = status === "stale" || Boolean(turn_ran);
    this.#isUnanswered = status === "failed";
    if (this.#isUnanswered) return this.#tellFailure("Perhaps not sent", message, () => this.#post(draft, text));
    let again = null;
    if (status === "taken") draft.forget();
    if (status === "taken" && !this.#mustReload) {
      await draft.act();
      const last = text.split("\n").at(-1);
      const tried = await draft.ask({ lines: [last] }).catch(() => ({}));
      if (tried.rolls) again = { label: "Roll again", act: () => this.#post(draft, last) };
    }
    this.#tell(message, html, turn_ran ? "See what happened" : "Go on", again);
  }

  /** `again` is a second button, beside the one that closes the dialog. */
  #tell(title, html, closing, again = null) {
    for (const other of all("#composer dialog[open]:not(#answer)")) other.close();
    byId("answer-title").textContent = title;
    byId("answer-body").innerHTML = html;
    Object.assign(byId("again"), { textContent: again?.label ?? "", onclick: again?.act, hidden: !again, disabled: false });
    byId("again").className = again?.isMain ? "primary" : "";
    Object.assign(byId("go-on"), { textContent: closing, className: again?.isMain ? "" : "primary" });
    const isAgain = again && (again.isMain || byId("answer").open);
    if (!byId("answer").open) byId("answer").showModal();
    byId(isAgain ? "again" : "go-on").focus();
    byId("answer-body").scrollTop = 0;
  }

  #offerMail({ text, lines }) {
    const subject = encodeURIComponent(this.#page.subject);
    const address = encodeURIComponent(this.#page.address).replace("%40", "@");
    const link = `mailto:${address}?subject=${subject}&body=${encodeURIComponent(lines.join("\r\n"))}`;
    const isTooLong = (byId("mail").hidden = link.length > LONGEST_MAILTO);
    if (isTooLong) byId("mail").removeAttribute("href");
    else byId("mail").href = link;
    Object.assign(byId("text"), { value: text, rows: Math.min(lines.length, 8) });
    byId("copy").textContent = "Copy";
    byId("mailing").showModal();
  }

  /** A page served over plain HTTP has no clipboard API. */
  async #copy() {
    const text = byId("text");
    let isCopied = true;
    try {
      await navigator.clipboard.writeText(text.value);
    } catch {
      text.select();
      isCopied = document.execCommand("copy");
    }
    byId("copy").textContent = isCopied ? "Copied" : "Selected: copy it now";
  }
}
