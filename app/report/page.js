// Lets the points of each Pareto plot be inspected. The plot itself is drawn by hydrate, and data-plot has its scales.
"use strict";

const STANDINGS = ["dominated", "not a candidate", "on the Pareto front", "a design of this report"];
const FIRST_NOTABLE = 2;  // among the standings
const REACH_PX = 24;
const HEAD_START_PX = 4;  // of a notable point, so that a crowd cannot hide it
const LONGEST_VALUE = 28;  // characters; a longer text gets a line of its own

function make(tag, text = "", style = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className: style });
}

function placeOn([column, least, most, from, to, logarithmic], figures) {
  const value = figures[column] ?? NaN;
  const share = logarithmic ? Math.log(value / least) / Math.log(most / least) : (value - least) / (most - least);
  return from + share * (to - from);
}

function describe(cloud, [name, standing, texts, figures]) {
  const list = (pairs) => {
    const node = make("dl");
    for (const [term, value] of pairs) node.appendChild(make("div")).append(make("dt", term), make("dd", value));
    return node;
  };
  const digits = (value) => value.toLocaleString("en", Math.abs(value) < 1000 ? { maximumSignificantDigits: 4 } : { maximumFractionDigits: 0 });
  const numbers = figures.flatMap((value, column) => (value === null ? [] : [[cloud.figureColumns[column], digits(value)]]));
  const words = texts.flatMap((word, column) => (word < 0 ? [] : [[cloud.textColumns[column], cloud.words[word]]]));
  const isLong = ([, text]) => text.length > LONGEST_VALUE;
  return [
    make("h3", `${name}: ${STANDINGS[standing]}`),
    ...words.filter(isLong).map(([term, text]) => make("p", `${term}: ${text}`)),
    list(numbers),
    list(words.filter((pair) => !isLong(pair))),
  ];
}

function makeInspectable(svg, cloud, panel) {
  const [across, up] = JSON.parse(svg.dataset.plot);
  const spots = cloud.points
    .map((point) => ({ point, x: placeOn(across, point[3]), y: placeOn(up, point[3]), notable: point[1] >= FIRST_NOTABLE }))
    .filter(({ x, y }) => Number.isFinite(x + y))
    .sort((a, b) => a.x - b.x || a.y - b.y);
  if (spots.length === 0) return;
  const ring = svg.appendChild(document.createElementNS(svg.namespaceURI, "circle"));
  for (const [name, value] of Object.entries({ r: 9, fill: "none", stroke: "#1b2430", "stroke-width": 2, class: "ring" })) ring.setAttribute(name, value);

  let chosen = Math.max(0, spots.findIndex((spot) => spot.notable));
  let shown = -1;
  const show = (index) => {
    if (index === shown) return;
    const { point, x, y } = spots[(shown = index)];
    ring.setAttribute("cx", x);
    ring.setAttribute("cy", y);
    panel.replaceChildren(...describe(cloud, point));
  };
  const nearest = (event) => {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    let best = chosen;
    let least = REACH_PX;
    spots.forEach((spot, index) => {
      const distance = Math.sqrt((spot.x - x) ** 2 + (spot.y - y) ** 2) - (spot.notable ? HEAD_START_PX : 0);
      if (distance < least) [best, least] = [index, distance];
    });
    return best;
  };
  const next = (step, onlyNotable) => {
    for (let index = chosen + step; spots[index]; index += step) if (spots[index].notable || !onlyNotable) return index;
    return chosen;
  };
  const moves = {
    ArrowRight: () => next(1, true),
    ArrowLeft: () => next(-1, true),
    ArrowDown: () => next(1, false),
    ArrowUp: () => next(-1, false),
    Home: () => 0,
    End: () => spots.length - 1,
  };

  svg.tabIndex = 0;
  svg.setAttribute("role", "application");
  svg.addEventListener("pointermove", (event) => show(nearest(event)));
  svg.addEventListener("pointerleave", () => show(chosen));
  svg.addEventListener("click", (event) => show((chosen = nearest(event))));
  svg.addEventListener("keydown", (event) => {
    if (!moves[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    show((chosen = moves[event.key]()));
  });
  show(chosen);
}

for (const data of document.querySelectorAll('script[type="application/json"]')) {
  const cloud = JSON.parse(data.textContent);
  for (const svg of data.closest("section").querySelectorAll("svg[data-plot]")) {
    const panel = make("div", "", "inspector");
    panel.setAttribute("aria-live", "polite");
    const hint = "Point at a design to inspect it, and click to keep it. Keys: ← → along the front, ↑ ↓ through every point.";
    svg.after(make("p", hint, "hint"), panel);
    // Only a plot that comes into view is prepared, so folded ones and the other layout's cost nothing.
    new IntersectionObserver((seen, observer) => {
      if (!seen.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      makeInspectable(svg, cloud, panel);
    }, { rootMargin: "100000px" }).observe(svg);
  }
}
