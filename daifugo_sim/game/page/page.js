"use strict";

const byId = (id) => document.getElementById(id);
const { names, changes, winners, start, review } = JSON.parse(byId("match").textContent);

const frames = [];
for (const change of changes) frames.push({ ...frames.at(-1), ...change });
const deals = frames.flatMap((frame, step) => (frame.deed.kind === "deal" ? [step] : []));

const SUITS = { c: ["♣", "clubs"], d: ["♦", "diamonds"], h: ["♥", "hearts"], s: ["♠", "spades"] };
const VERBS = { tribute: "pays", gift: "gives back", play: "plays", give: "gives", discard: "discards" };
const AS_TEXT = "\ufe0e"; // or a phone draws a suit as an emoji

let now = start;
let viewer = review ? review.seat : null; // the seat whose knowledge is shown, or null for all

// Elements. Text goes in only as text, so no name is ever read as markup.

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const make = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const shape = (tag, attributes, ...children) =>
  filled(document.createElementNS(byId("graph").namespaceURI, tag), attributes, children);

// Cards

const split = (text) => text.split(" ").filter(Boolean);
const rankOf = (card) => card[0].replace("T", "10");
const withSymbols = (text) =>
  text.replace(/\b[2-9TJQKA][cdhs]\b/g, (card) => rankOf(card) + SUITS[card[1]][0] + AS_TEXT);
const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** A card, or for "" its back. A joker may declare what it stands for, as in JK=5h. */
function drawCard(card) {
  const face = (kind, label, ...lines) =>
    make("span", { class: `card ${kind}`, role: "img", "aria-label": label },
      ...lines.map((line) => make("span", {}, line)));
  if (!card) return face("back", "hidden card");
  if (card.startsWith("JK")) return face("", "joker", "JK", (SUITS[card[4]]?.[0] ?? "★") + AS_TEXT);
  const [symbol, suit] = SUITS[card[1]];
  return face("dh".includes(card[1]) ? "red" : "", `${rankOf(card)} of ${suit}`, rankOf(card), symbol + AS_TEXT);
}

const drawCards = (cards) => make("div", { class: "cards" }, ...cards.map(drawCard));

// What the viewer knows

const sees = (deed) => viewer === null || deed.taker < 0 || [deed.seat, deed.taker].includes(viewer);

/** The cards that the viewer gave to a seat, and that it must still hold. */
function knownIn(seat) {
  let known = [];
  for (const { deed } of frames.slice(deals.findLast((step) => step <= now) + 1, now + 1)) {
    if (deed.seat === viewer && deed.taker === seat) known.push(...split(deed.cards));
    if (deed.seat !== seat) continue;
    if (!sees(deed)) known = []; // it may have handed on any of them
    for (const card of split(deed.cards)) {
      const index = known.indexOf(card.slice(0, 2));
      if (index >= 0) known.splice(index, 1);
    }
  }
  return known;
}

/** A seat's cards, with "" for each that is hidden. Those come last, so their places tell nothing. */
function shownIn(seat) {
  const held = split(frames[now][`held${seat}`]);
  if (viewer === null || viewer === seat) return held;
  const known = knownIn(seat).filter((card) => held.includes(card)); // all see what a bomb takes
  return held.map((_, index) => known[index] ?? "");
}

// The position

function told({ deed }) {
  const name = names[deed.seat];
  if (deed.kind === "deal") return "The cards are dealt";
  if (deed.kind === "pass") return `${name} passes`;
  if (deed.kind === "bomb") return `${name} bombs each ${rankOf(deed.cards)}`;
  const cards = sees(deed) ? withSymbols(deed.cards) : counted(split(deed.cards).length, "card");
  return `${name} ${VERBS[deed.kind]} ${cards}${deed.taker < 0 ? "" : ` to seat ${deed.taker}`}`;
}

function drawSeat(name, seat) {
  const { status, points } = frames[now];
  const cards = shownIn(seat);
  return make("li", {},
    make("p", {},
      make("b", {}, name),
      make("span", { class: `status ${status[seat]}` }, status[seat]),
      make("small", {}, `${counted(cards.length, "card")}, ${counted(points[seat], "point")}`)),
    drawCards(cards));
}

function drawPosition() {
  const frame = frames[now];
  const place = `Hand ${frame.hand}${frame.turn ? `, turn ${frame.turn}` : ""}: `;
  const sentence = [told(frame), ...frame.effects.map(withSymbols)].join("; ");
  const ending = now === frames.length - 1 ? winners.map((line) => make("b", {}, ` ${line}.`)) : [];
  byId("told").replaceChildren(make("b", {}, place), `${sentence}.`, ...ending);
  byId("plays").className = frame.isCleared ? "cleared" : "";
  byId("plays").replaceChildren(
    ...frame.plays.map(([seat, cards]) => make("div", {}, drawCards(split(cards)), `seat ${seat}`)));
  const empty = frame.isCleared ? [frame.plays.length ? "cleared" : "empty"] : [];
  byId("in-force").textContent = [...empty, ...frame.inForce].join(" · ");
  byId("seats").replaceChildren(...names.map(drawSeat));
}

// The review

const decisions = (review?.decisions ?? []).map((row) => ({
  ...row,
  step: frames.findIndex(({ hand, turn, deed }) =>
    hand === row.hand && turn === row.turn && deed.seat === review.seat && deed.kind !== "tribute"),
}));
const mistakes = decisions.filter((row) => row.clear);

/** A move under a label: its cards, or its words if it is the pass or a choice. */
function drawMove(label, move) {
  const body = /^[a-z]/.test(move) ? make("b", { class: "cards" }, withSymbols(move)) : drawCards(split(move));
  return make("div", {}, make("small", {}, label), body);
}

function drawVerdict() {
  const row = mistakes.find(({ step }) => step === now);
  byId("verdict").hidden = !row || ![null, review.seat].includes(viewer);
  if (byId("verdict").hidden) return byId("verdict").replaceChildren();
  const [loss, low, high] = [row.loss, row.loss_low, row.loss_high].map((each) => each.toFixed(2));
  byId("verdict").replaceChildren(
    make("p", {}, make("b", {}, "✕ A mistake. "), `It cost ${loss} points (${low} to ${high}).`),
    make("div", {},
      row.table ? drawMove("on", row.table) : "", drawMove("played", row.played), drawMove("better", row.best)));
}

const MARGIN = { left: 28, right: 8, top: 10, bottom: 22 };

function drawGraph() {
  const { width, height } = byId("graph").getBoundingClientRect();
  const hands = deals.map((deal, index) => {
    const end = (deals[index + 1] ?? frames.length) - 1;
    const scored = frames[end].points[review.seat] - frames[deal].points[review.seat];
    const rows = decisions.filter(({ hand }) => hand === frames[deal].hand);
    return { deal, end, rows, scored: frames[end].isLast ? [scored] : [] };
  });
  const values = [
    ...decisions.map(({ points }) => points),
    ...mistakes.map(({ points, loss }) => points + loss),
    ...hands.flatMap(({ scored }) => scored),
  ];
  const least = Math.floor(Math.min(0, ...values));
  const most = Math.max(least + 1, ...values.map(Math.ceil));
  const x = (step) => MARGIN.left + ((width - MARGIN.left - MARGIN.right) * step) / Math.max(1, frames.length - 1);
  const y = (points) => MARGIN.top + ((height - MARGIN.top - MARGIN.bottom) * (most - points)) / (most - least);
  const upright = (step, top, bottom, kind) =>
    shape("line", { x1: x(step), x2: x(step), y1: y(top), y2: y(bottom), class: kind });

  const parts = [];
  for (let points = least; points <= most; points += Math.ceil((most - least) / 5)) {
    parts.push(shape("line", { x1: x(0), x2: width - MARGIN.right, y1: y(points), y2: y(points) }));
    parts.push(shape("text", { x: x(0) - 6, y: y(points) + 4, "text-anchor": "end" }, points));
  }
  for (const { deal, end, rows, scored } of hands) {
    const path = [...rows.map((row) => [x(row.step), y(row.points)]), ...scored.map((each) => [x(end), y(each)])];
    parts.push(upright(deal, most, least, ""), shape("polyline", { points: path.join(" ") }));
    parts.push(...rows.map((row) => shape("circle", { cx: x(row.step), cy: y(row.points), r: 2 })));
    parts.push(...scored.map((each) => shape("rect", { x: x(end) - 3, y: y(each) - 3, width: 6, height: 6 })));
    if (x(end) - x(deal) > 42) parts.push(shape("text", { x: x(deal) + 2, y: height - 6 }, `hand ${frames[deal].hand}`));
  }
  for (const { step, points, loss } of mistakes) {
    parts.push(upright(step, points + loss, points, "mistake"));
    parts.push(shape("circle", { cx: x(step), cy: y(points + loss), r: 3.5, class: "mistake" }));
    parts.push(shape("path", { d: `M${x(step) - 4} ${y(points) - 4}l8 8m0 -8l-8 8`, class: "mistake" }));
  }
  byId("graph").replaceChildren(...parts, upright(now, most, least, "now"));
  byId("graph").onclick = ({ clientX }) => {
    const away = ({ step }) => Math.abs(byId("graph").getBoundingClientRect().left + x(step) - clientX);
    goTo([...decisions].sort((a, b) => away(a) - away(b))[0]?.step ?? now);
  };
}

function setUpReview() {
  byId("review").hidden = false;
  byId("notes").append(...review.notes.map((note) => make("p", {}, note)));
  for (const { hand, turn, loss, step } of mistakes) {
    const button = make("button", { title: "Go to this mistake (M)" }, `${hand}:${turn} (${loss.toFixed(2)})`);
    button.onclick = () => {
      goTo(step);
      byId("told").scrollIntoView({ block: "end" });
    };
    byId("mistakes").append(button);
  }
  addEventListener("resize", drawGraph);
}

// Stepping

function goTo(step) {
  now = Math.max(0, Math.min(frames.length - 1, step));
  byId("slider").value = now;
  drawPosition();
  if (review) drawVerdict();
  if (review) drawGraph();
}

const KEYS = {
  ArrowLeft: () => now - 1,
  ArrowRight: () => now + 1,
  PageUp: () => deals.findLast((step) => step < now) ?? 0,
  PageDown: () => deals.find((step) => step > now) ?? Infinity,
  Home: () => 0,
  End: () => Infinity,
  m: () => (mistakes.find(({ step }) => step > now) ?? mistakes[0])?.step ?? now,
};
const BUTTONS = { back: "ArrowLeft", next: "ArrowRight", "hand-back": "PageUp", "hand-on": "PageDown" };

for (const [id, key] of Object.entries(BUTTONS)) byId(id).onclick = () => goTo(KEYS[key]());
addEventListener("keydown", (event) => {
  const key = event.key.replace(/^M$/, "m");
  if (!(key in KEYS) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  goTo(KEYS[key]());
});
byId("slider").max = frames.length - 1;
byId("slider").oninput = ({ target }) => goTo(Number(target.value));
byId("viewer").append(...names.map((name, seat) => make("option", { value: seat }, `what ${name} knew`)));
byId("viewer").value = viewer ?? "";
byId("viewer").onchange = ({ target }) => {
  viewer = target.value ? Number(target.value) : null;
  goTo(now);
};

if (review) setUpReview();
const named = frames.findIndex(({ hand, turn }) => location.hash === `#${hand}:${turn}`);
goTo(named < 0 ? start : named);
