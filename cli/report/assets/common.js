// The data, and the pieces that every part of the page is built from. Text always goes in as text.

const data = JSON.parse(document.getElementById("data").textContent);
const { nodes, pairs, communities } = data;
// Nodes below this number are on the map; the rest are only named in pairs.
const mappedCount = data.points.length;
// The last disc holds the nodes that are in no community.
const ALONE = communities.length;
const events = d3.dispatch("node", "community", "clear");

const INK = "#1d2733",
  GREY = "#98a2ae";
const COLOURS = [
  "#3b76b8",
  "#e0822e",
  "#3f9b5f",
  "#cf4f55",
  "#8b68b8",
  "#2a9fa8",
  "#b89a1f",
  "#d06ba5",
  "#8f6a4e",
  "#7f9a32",
];
const FACET_COLOURS = [...d3.schemeTableau10, ...d3.schemeDark2];

const one = data.label
  .replace(/([a-z])([A-Z])/g, "$1 $2")
  .replaceAll("_", " ")
  .toLowerCase();
const many = /[^aeiou]y$/.test(one)
  ? `${one.slice(0, -1)}ies`
  : /(ss|x|ch|sh)$/.test(one)
    ? `${one}es`
    : one.replace(/s?$/, "s");
const whole = d3.format(",");
const decimal = (value) => d3.format(value && Math.abs(value) < 0.005 ? ".3f" : ".2f")(value);
const counted = (count) => `${whole(count)} ${count === 1 ? one : many}`;
const spoken = (name) => name.replaceAll("_", " ");
const shortened = (text, most) =>
  text.length > most ? `${text.slice(0, Math.max(most - 1, 1)).trimEnd()}…` : text;

const discOf = (node) => (nodes.disc[node] < 0 ? ALONE : nodes.disc[node] < ALONE ? nodes.disc[node] : null);
const discName = (disc) => (disc === ALONE ? "On their own" : communities[disc].name);
const discSize = (disc) => (disc === ALONE ? data.alone : communities[disc].size);
const discColours = colourDiscs();
const colourOf = (node) => discColours[discOf(node)] ?? GREY;
const neighboursOf = (node) => data.neighbours[node] ?? [];
const otherEnd = (pair, node) => (pairs.a[pair] === node ? pairs.b[pair] : pairs.a[pair]);
const fullName = (node) =>
  nodes.id[node] === nodes.name[node] ? nodes.id[node] : `${nodes.name[node]} (${nodes.id[node]})`;
const members = typicalFirst();
const strongestScore = d3.max(pairs.score) || 1;
const facetTotals = totalsByFacet();
const facetColour = d3.scaleOrdinal(
  d3.sort(facetTotals.keys(), (name) => -facetTotals.get(name)),
  FACET_COLOURS,
);

// Each disc takes the colour whose nearest use is furthest away.
function colourDiscs() {
  const chosen = [];
  for (const [x, y, radius] of data.discs.slice(0, ALONE)) {
    const nearest = COLOURS.map(() => Infinity);
    chosen.forEach((colour, other) => {
      const [otherX, otherY, otherRadius] = data.discs[other];
      nearest[colour] = Math.min(
        nearest[colour],
        Math.sqrt((x - otherX) ** 2 + (y - otherY) ** 2) - radius - otherRadius,
      );
    });
    chosen.push(d3.maxIndex(nearest));
  }
  return [...chosen.map((colour) => COLOURS[colour]), GREY];
}

// Each disc's members, starting with those that are most like the others.
function typicalFirst() {
  const lists = data.discs.map(() => []);
  const typical = d3
    .range(mappedCount)
    .map((node) =>
      d3.sum(neighboursOf(node), (pair) =>
        discOf(otherEnd(pair, node)) === discOf(node) ? pairs.score[pair] : 0,
      ),
    );
  for (const node of d3.sort(d3.range(mappedCount), (each) => -typical[each])) lists[discOf(node)].push(node);
  return lists;
}

function totalsByFacet() {
  const totals = new Map();
  pairs.facets.forEach((names, pair) =>
    names.forEach((name, place) =>
      totals.set(name, (totals.get(name) ?? 0) + Math.abs(pairs.parts[pair][place])),
    ),
  );
  return totals;
}

// element("p.small.soft", "text", otherElement)
function element(kind, ...children) {
  const [tag, ...classes] = kind.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  made.append(...children.filter((child) => child != null));
  return made;
}

function painted(kind, colour) {
  const made = element(kind);
  made.style.background = colour;
  return made;
}

function link(text, action) {
  const made = element("a", element("bdi", text));
  made.href = "#map";
  made.onclick = (event) => {
    event.preventDefault();
    action();
  };
  return made;
}

// Each choice is a step in the browser's history, so that Back returns to where the reader was.
function choose(what, which) {
  if (history.state?.what !== what || history.state.which !== which) history.pushState({ what, which }, "");
  events.call(what, null, which, true);
}
addEventListener("popstate", ({ state }) => state && events.call(state.what, null, state.which, false));
history.replaceState({ what: "clear" }, "");

function nodeLink(node) {
  const name =
    node < mappedCount
      ? link(nodes.name[node], () => choose("node", node))
      : element("bdi", nodes.name[node]);
  const code = nodes.id[node] === nodes.name[node] ? null : element("bdi.soft.small", nodes.id[node]);
  return element("span", painted("span.dot", colourOf(node)), name, " ", code);
}

function discLink(disc) {
  return element(
    "span",
    painted("span.dot", discColours[disc]),
    link(discName(disc), () => choose("community", disc)),
  );
}

// A pair's score as a bar of its parts, the parts in words, and what the two have in common.
function evidence(pair) {
  const parts = d3
    .sort(d3.zip(pairs.facets[pair], pairs.parts[pair]), ([, part]) => -part)
    .filter(([, part]) => Math.abs(part) >= 0.0005);
  // The bar is as long as the score, so a penalty shortens every part of it.
  const scale = pairs.score[pair] / strongestScore / d3.sum(parts, ([, part]) => Math.max(part, 0));
  const segments = parts
    .filter(([, part]) => part > 0)
    .map(([name, part]) => {
      const segment = painted("span", facetColour(name));
      segment.style.width = `${100 * part * scale}%`;
      return segment;
    });
  const shared = sharedByFacet(pair);
  const term = ([name, part]) =>
    element(
      part < 0 ? "span.term.penalty" : "span.term",
      painted("span.dot", facetColour(name)),
      `${spoken(name)} ${decimal(part)}`,
    );
  const lines = parts
    .filter(([name]) => shared.has(name))
    .flatMap((each) => [term(each), element("bdi.shared", shared.get(each[0]))]);
  const others = parts.filter(([name]) => !shared.has(name)).map(term);
  return element(
    "div",
    element("div.bar", ...segments),
    element("div.parts", ...lines, element("div.others", ...others)),
  );
}

// A reason reads "teachers: A, B; similar title". Only phrases with a colon say more than the parts do.
function sharedByFacet(pair) {
  const shared = new Map();
  let current;
  for (const phrase of (pairs.why[pair] ?? "").split("; ")) {
    const facet = pairs.facets[pair].find(
      (name) => !shared.has(name) && phrase.startsWith(`${spoken(name)}: `),
    );
    const bare = phrase.replace(/^(similar|less for) /, "");
    if (facet !== undefined) shared.set((current = facet), phrase.slice(facet.length + 2));
    else if (pairs.facets[pair].some((name) => [phrase, bare].includes(spoken(name)))) current = undefined;
    else if (current !== undefined) shared.set(current, `${shared.get(current)}; ${phrase}`);
  }
  return shared;
}

// Shows the first rows, and more at each press of the button.
function paged(list, button, items, step, render) {
  let shown = 0;
  button.onclick = () => {
    const batch = items.slice(shown, shown + Math.max(step, shown));
    list.append(...batch.map(render));
    shown += batch.length;
    button.hidden = shown >= items.length;
  };
  button.onclick();
}
