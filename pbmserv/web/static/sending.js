// Says whether a draft has been sent, and sends it: from the page if he is signed in, and otherwise by mail.

// Some mail programs cut a longer link without a word.
const LONGEST_MAILTO = 2000;

class Sending {
  #page;
  #isSending = false;
  #mustReload = false;

  constructor(page) {
    this.#page = page;
    byId("copy").onclick = () => this.#copy();
    byId("answer").onclose = () => this.#mustReload && location.replace(location.pathname);
  }

  show(draft) {
    const { rows, rolls, text } = draft.checked;
    const [kind, words] = this.#state(draft);
    Object.assign(byId("verdict"), { className: kind, textContent: words });
    let label = rolls ? "Send and roll" : "Send";
    if (!this.#page.own) label = "Send by mail";
    else if (this.#isSending) label = "Sending…";
    else if (draft.isSent) label = "Sent ✓";
    byId("send").textContent = label;
    byId("send").disabled = !text || draft.isSent || rows.some((row) => row.fault);
  }

  #state(draft) {
    const { rows, remark, standing, waiting, text, rolls } = draft.checked;
    const [refused, risky] = [rows.find((row) => row.fault), rows.find((row) => row.warning)];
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
      if (draft.isStale || draft.notice || byId("send").disabled) return;
      if (this.#page.own) await this.#post(draft, draft.checked.text);
      else this.#offerMail(draft.checked);
    } finally {
      this.#isSending = false;
      draft.onchange();
    }
  }

  tellStale() {
    if (this.#mustReload) return;
    this.#mustReload = true;
    this.#tell("This page is out of date", "<p>The game has moved on since it was loaded, or you were signed out.</p>");
  }

  async #post(draft, text) {
    byId("again").disabled = true;
    const { status, turn_ran, message, html = "" } = await seat.send(text);
    this.#mustReload = status === "stale" || Boolean(turn_ran);
    let again = status === "failed" && ["Try again", text];
    if (status === "taken") draft.forget();
    if (status === "taken" && !this.#mustReload) {
      await draft.act();
      const last = text.split("\n").at(-1);
      const tried = await draft.ask({ lines: [last] }).catch(() => ({}));
      again = tried.rolls && ["Roll again", last];
    }
    byId("again").onclick = () => this.#post(draft, again[1]);
    this.#tell(message, html, again?.[0]);
  }

  #tell(title, html, againLabel) {
    for (const other of all("#composer dialog[open]:not(#answer)")) other.close();
    byId("answer-title").textContent = title;
    byId("answer-body").innerHTML = html;
    Object.assign(byId("again"), { textContent: againLabel ?? "", hidden: !againLabel, disabled: false });
    if (byId("answer").open) byId(againLabel ? "again" : "go-on").focus();
    else byId("answer").showModal();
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
