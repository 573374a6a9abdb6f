// Beside the map: search, and the details of the chosen node or community.

function startPanel() {
  const panel = document.getElementById("panel"),
    search = document.getElementById("search");
  const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const otherNames = (node) =>
    data.otherNames.map((names) => names[node]).filter((name) => name && name !== nodes.name[node]);
  const entries = [
    ...d3.range(mappedCount).map((node) => ({
      what: "node",
      which: node,
      id: folded(nodes.id[node]),
      name: folded(nodes.name[node]),
      others: folded(otherNames(node).join(" ")),
    })),
    ...communities.map(({ id, name }, disc) => ({
      what: "community",
      which: disc,
      id: folded(id),
      name: folded(name),
      others: "",
    })),
  ];
  const line = (left, right) => element("div.line", left, right);
  const nodeItem = (node) => element("div.item", nodeLink(node));
  const discItem = (disc) =>
    element("div.item", line(discLink(disc), element("span.number.soft.small", counted(discSize(disc)))));

  function show(heading, items, render) {
    const list = element("div"),
      more = element("button.more.controls", "Show more");
    panel.replaceChildren(...heading, list, more);
    paged(list, more, items, 50, render);
    panel.className = "";
    panel.scrollTop = 0;
  }

  function showOverview() {
    const hint = element(
      "p.soft",
      `Choose a community, or search for any ${one} to see what is most like it, and why.`,
    );
    show([hint, element("h4", "Communities")], d3.range(data.discs.length), discItem);
    panel.className = "overview";
  }

  function showNode(node) {
    const facts = data.categories
      .filter(({ values }) => values[node] !== null)
      .map(({ name, values }) => `${spoken(name)}: ${values[node]}`);
    const heading = [
      element("h3", nodes.name[node]),
      element("p.small.soft", [nodes.id[node], ...otherNames(node), ...facts].join(" · ")),
      element("p.small", discLink(discOf(node))),
      neighboursOf(node).length
        ? element("h4", "Most similar")
        : element("p", `No other ${one} was found to be like it.`),
    ];
    show(heading, neighboursOf(node), (pair) =>
      element(
        "div.item",
        line(nodeLink(otherEnd(pair, node)), element("span.number.score", decimal(pairs.score[pair]))),
        evidence(pair),
      ),
    );
  }

  function showCommunity(disc) {
    const about = disc === ALONE ? "in no community" : `cohesion ${decimal(communities[disc].cohesion ?? 0)}`;
    const part =
      members[disc].length < discSize(disc) ? `${whole(members[disc].length)} of the members` : "Members";
    const heading = [
      element("h3", discName(disc)),
      element("p.small.soft", `${counted(discSize(disc))} · ${about}`),
      element("h4", disc === ALONE ? part : `${part}, most typical first`),
    ];
    show(heading, members[disc], nodeItem);
  }

  // Exact matches come first, then names that start with the text.
  function matches() {
    const text = folded(search.value).trim(),
      words = text.split(/\s+/);
    const found = entries.filter(({ id, name, others }) =>
      words.every((word) => name.includes(word) || id.includes(word) || others.includes(word)),
    );
    return d3.sort(found, ({ id, name }) =>
      id === text ? 0 : name === text ? 1 : name.startsWith(text) || id.startsWith(text) ? 2 : 3,
    );
  }

  search.oninput = () => {
    if (!search.value.trim()) return choose("clear");
    const found = matches(),
      among = mappedCount < data.total ? ` among the ${counted(mappedCount)} shown` : "";
    const heading = element("p.soft", `${found.length ? whole(found.length) : "Nothing"} found${among}.`);
    show([heading], found, ({ what, which }) => (what === "node" ? nodeItem(which) : discItem(which)));
  };
  search.onkeydown = ({ key }) => {
    const [first] = key === "Enter" && search.value.trim() ? matches() : [];
    if (first) choose(first.what, first.which);
  };
  const revealing = (action) => (which, isNew) => {
    action(which);
    if (isNew)
      (innerWidth > 900 ? document.getElementById("map") : search).scrollIntoView({ block: "nearest" });
  };
  events
    .on("node.panel", revealing(showNode))
    .on("community.panel", revealing(showCommunity))
    .on("clear.panel", showOverview);
  showOverview();
}
