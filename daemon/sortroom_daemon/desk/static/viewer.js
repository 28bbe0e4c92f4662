// One page at a time: upright, with its evidence. Boxes are [x, y, width, height] on the page as it is stored.

import { $, $$, get } from "./page.js";

const ZOOMS = [1, 1.5, 2, 3];
const SMALLEST = 0.01;
const STEP = 0.005;
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [1, -1], ArrowDown: [1, 1] };
const clamp = (value, most) => Math.min(Math.max(value, 0), most);

function turned([x, y, width, height], turns) {
  return turns % 4 ? turned([Math.max(1 - y - height, 0), x, height, width], turns - 1) : [x, y, width, height];
}

export class Viewer {
  chosen = null; // { page, box }
  onchoose = null;
  #turns = 0;
  #zoom = 0;
  #hits = [];

  constructor(canvas) {
    const { page, words, marks } = JSON.parse(canvas.dataset.view);
    Object.assign(this, { canvas, words, marks, pages: Number(canvas.dataset.pages), base: `/documents/${canvas.dataset.document}/pages` });
    const moves = {
      back: () => this.show(this.page - 1),
      on: () => this.show(this.page + 1),
      in: () => { this.#zoom = clamp(this.#zoom + 1, ZOOMS.length - 1); },
      out: () => { this.#zoom = clamp(this.#zoom - 1, ZOOMS.length - 1); },
      rotate: () => { this.#turns = (this.#turns + 1) % 4; },
    };
    for (const button of $$("button[data-view]")) button.onclick = () => moves[button.dataset.view]() ?? this.draw();
    for (const button of $$("[data-page]")) button.onclick = () => this.show(Number(button.dataset.page));
    this.#listen();
    this.show(page);
  }

  // The old page stays until the new one's turns are known, so that no box is ever laid on the wrong one.
  async show(wanted) {
    const page = this.wanted = clamp(wanted - 1, this.pages - 1) + 1;
    const { turns, hits } = await get(`${this.base}/${page}`, { q: this.words }).catch(() => ({ turns: 0, hits: [] }));
    if (page !== this.wanted) return;
    [this.page, this.#turns, this.#hits] = [page, turns, hits];
    if ($("#place")) $("#place").value = `Page ${page} of ${this.pages}`;
    for (const button of $$("[data-page]")) button.ariaCurrent = Number(button.dataset.page) === page ? "true" : null;
    this.draw();
  }

  draw() {
    if (!this.page) return;
    const [image, address] = [$("img", this.canvas), `${this.base}/${this.page}/${this.#zoom > 1 ? "large" : "page"}?turns=${this.#turns}`];
    if (image.getAttribute("src") !== address) Object.assign(image, { src: address, alt: `Page ${this.page}` });
    this.canvas.style.width = `${100 * ZOOMS[this.#zoom]}%`;
    this.canvas.parentElement.classList.toggle("zoomed", this.#zoom > 0);
    const hits = this.#hits.map((box) => ({ box, page: this.page, kind: "hit" }));
    const shown = [...this.marks, ...hits, { ...this.chosen, kind: "chosen" }].filter((mark) => mark.page === this.page);
    $("svg", this.canvas).replaceChildren(...shown.map(({ box, kind }) => {
      const rectangle = document.createElementNS("http://www.w3.org/2000/svg", "rect");
      const margin = kind === "chosen" ? 0 : 0.003;
      const [x, y, width, height] = turned(box, this.#turns);
      const sides = { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
      for (const [name, value] of Object.entries(sides)) rectangle.setAttribute(name, `${100 * value}%`);
      rectangle.setAttribute("class", `mark ${kind}`);
      return rectangle;
    }));
  }

  #choose(box) {
    this.chosen = { page: this.page, box: turned(box, 4 - this.#turns) };
    this.draw();
    this.onchoose();
  }

  #listen() {
    const { canvas } = this;
    const at = (event) => {
      const frame = canvas.getBoundingClientRect();
      return [clamp((event.clientX - frame.left) / frame.width, 1), clamp((event.clientY - frame.top) / frame.height, 1)];
    };
    let start = null;
    canvas.onpointerdown = (event) => {
      start = this.onchoose && this.page && at(event);
      if (start) canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = (event) => {
      if (!start) return;
      const [x, y] = at(event);
      const size = [Math.abs(x - start[0]), Math.abs(y - start[1])];
      if (Math.min(...size) > SMALLEST) this.#choose([Math.min(x, start[0]), Math.min(y, start[1]), ...size]);
    };
    canvas.onpointerup = canvas.onpointercancel = () => { start = null; };
    canvas.onkeydown = (event) => {
      const [axis, sign] = ARROWS[event.key] ?? [];
      if (!sign || !this.onchoose || !this.page) return;
      event.preventDefault();
      const box = this.chosen?.page === this.page ? turned(this.chosen.box, this.#turns) : [0.05, 0.03, 0.3, 0.1];
      if (event.shiftKey) box[axis + 2] = Math.max(clamp(box[axis + 2] + sign * STEP, 1 - box[axis]), SMALLEST);
      else box[axis] = clamp(box[axis] + sign * STEP, 1 - box[axis + 2]);
      this.#choose(box);
    };
  }
}
