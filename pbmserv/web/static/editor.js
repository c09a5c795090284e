// The selected order: what it will do, the knobs that change its numbers, and its place in the draft.

class Editor {
  #act;
  #knobs = new Map();
  #selected = null;

  /** `act` takes a step of the draft, as Draft.act does. */
  constructor(act) {
    this.#act = act;
    const change = (edit) => () => act((draft) => void (draft.selected === null || edit(draft)));
    const move = (by) => change((draft) => {
      const to = Math.min(Math.max(draft.selected + by, 0), draft.lines.length - 1);
      draft.lines.splice(to, 0, ...draft.lines.splice(draft.selected, 1));
      draft.selected = this.#selected = to;
    });
    byId("earlier").onclick = move(-1);
    byId("later").onclick = move(1);
    byId("done").onclick = change((draft) => (draft.selected = null));
    byId("remove").onclick = change((draft) => {
      draft.lines.splice(draft.selected, 1);
      draft.selected = null;
    });
    byId("more").onclick = () => this.#unfold(byId("more").getAttribute("aria-expanded") !== "true");
  }

  show({ rows, selected, knobs }) {
    byId("editor").hidden = selected === null;
    if (selected !== this.#selected) this.#unfold(false);
    this.#selected = selected;
    if (selected === null) return;
    const { title, note, warning, fault } = rows[selected];
    byId("order-title").textContent = title;
    byId("order-note").textContent = sentence(fault || warning || note);
    byId("order-note").className = fault ? "fault" : warning ? "warning" : "";
    byId("more").hidden = !knobs.some((knob) => knob.folded) && rows.length < 2;
    byId("reorder").hidden = rows.length < 2;

    // A knob that stays is not built again, since a finger may be on it.
    const labels = knobs.map((knob) => knob.label);
    if (!isSame(labels, [...this.#knobs.keys()])) {
      this.#knobs = new Map(labels.map((label) => [label, byId("knob").content.firstElementChild.cloneNode(true)]));
      byId("knobs").replaceChildren(...this.#knobs.values());
    }
    for (const knob of knobs) this.#showKnob(this.#knobs.get(knob.label), knob);
  }

  #unfold(is) {
    byId("more").setAttribute("aria-expanded", is);
  }

  #showKnob(row, { label, value, least, most, names, folded }) {
    row.classList.toggle("folded", folded);
    const [less, slider, more] = row.querySelectorAll("button, input");
    const tell = (number) => {
      row.querySelector("output").textContent = names[number] ?? number;
      slider.setAttribute("aria-valuetext", names[number] ?? number);
    };
    const turn = () => {
      const wanted = Number(slider.value);
      tell(wanted);
      row.wanted = wanted;
      this.#act(() => ({ turn: [label, wanted] })).then(() => row.wanted === wanted && delete row.wanted);
    };
    row.querySelector("span").textContent = label;
    // An answer to an earlier turn of the knob must not pull it back.
    Object.assign(slider, { min: least, max: most, value: row.wanted ?? value, onchange: turn });
    slider.oninput = () => tell(slider.value);
    tell(row.wanted === undefined ? value : slider.value);
    for (const [control, name] of [[less, `${label}: fewer`], [slider, label], [more, `${label}: more`]]) {
      control.name = name;
      control.setAttribute("aria-label", name);
    }
    for (const control of [less, more]) {
      control.onclick = () => {
        slider.value = Number(slider.value) + Number(control.dataset.step);
        turn();
      };
    }
  }
}
