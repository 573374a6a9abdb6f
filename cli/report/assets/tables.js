// The lists under the map: the strongest overlaps, and the communities.

const headRow = (...names) => element("div.row.head", ...names.map((name) => element("div", name)));

function startOverlaps() {
  const [select, lead, rows, more] = ["select", ".lead", ".rows", ".more"].map((each) =>
    document.querySelector(`#overlaps ${each}`),
  );
  // In the order of `data.overlaps`: what the choice is called, and what it says under each name.
  const communityOf = (node) => (discOf(node) === null ? "" : discName(discOf(node)));
  const choices = [
    ["all pairs", () => ""],
    ["pairs from different communities", communityOf],
    ...data.categories.map(({ name, values }) => [
      `pairs that differ in ${spoken(name)}`,
      (node) => `${spoken(name)}: ${values[node]}`,
    ]),
  ];
  select.append(...choices.map(([name]) => element("option", name)));
  select.onchange = () => {
    const listed = data.overlaps[select.selectedIndex],
      detail = choices[select.selectedIndex][1];
    const end = (node) => element("div", nodeLink(node), element("p.small.soft", detail(node)));
    const scope = select.selectedIndex ? `, among each ${one}’s closest matches` : "";
    lead.textContent = listed.length
      ? `The pairs that have most in common${scope}.`
      : `There is no such pair${scope}.`;
    rows.replaceChildren(
      listed.length ? headRow("Score", "This one", "and this one", "What they share") : "",
    );
    paged(rows, more, listed, 10, (pair) =>
      element(
        "div.row",
        element("div.number.score", decimal(pairs.score[pair])),
        end(pairs.a[pair]),
        end(pairs.b[pair]),
        evidence(pair),
      ),
    );
  };
  select.onchange();
}

function startCommunities() {
  const [rows, more] = [".rows", ".more"].map((each) => document.querySelector(`#communities ${each}`));
  const most = data.total <= 150 ? 20 : 6;
  const figure = (text, unit) => {
    const cell = element("div.number", text);
    cell.dataset.unit = unit;
    return cell;
  };
  rows.append(headRow("Community", "Members", "Cohesion", "Most typical members"));
  paged(rows, more, d3.range(data.discs.length), 30, (disc) => {
    const named = members[disc].slice(0, most),
      rest = discSize(disc) - named.length;
    const names = named.flatMap((node, place) => [
      place ? " · " : "",
      link(nodes.name[node], () => choose("node", node)),
    ]);
    return element(
      "div.row",
      element("b", discLink(disc)),
      figure(whole(discSize(disc)), "Members"),
      figure(disc === ALONE ? "–" : decimal(communities[disc].cohesion ?? 0), "Cohesion"),
      element("div.small", ...names, rest ? ` and ${whole(rest)} more` : ""),
    );
  });
}
