// The words around the pictures.

function summary() {
  const groups = `${whole(data.communityCount)} ${data.communityCount === 1 ? "community" : "communities"} of similar ones`;
  const alone = data.alone ? ` ${whole(data.alone)} ${data.alone === 1 ? "stands" : "stand"} alone.` : "";
  return data.communityCount
    ? `${counted(data.total)} fall into ${groups}.${alone}`
    : `${counted(data.total)}, with no communities among them.`;
}

function notices() {
  const outdated = ["scores", "communities"].filter((each) => data.outdated[each]),
    texts = [];
  if (outdated.length) {
    texts.push(
      `The ${outdated.join(" and ")} here are outdated: the data changed after they were computed. To renew them, run “simgraph cluster ${data.label}” and write the report again.`,
    );
  }
  if (mappedCount < data.total) {
    const which =
      communities.length < data.communityCount
        ? `each of the ${whole(communities.length)} largest communities`
        : "each community";
    texts.push(
      `This is a summary. The map, the search and the dendrogram hold ${whole(mappedCount)} of the ${counted(data.total)}: the most typical of ${which}. Overlaps and community sizes count them all.`,
    );
  }
  return texts.map((text) => element("p.notice", text));
}

function weights() {
  const used = d3.sort(
    data.weights.filter(([name]) => facetTotals.has(name)),
    ([, weight]) => -weight,
  );
  const items = used.map(([name, weight]) =>
    element("span", painted("span.dot", facetColour(name)), `${spoken(name)} ${d3.format(".3~r")(weight)}`),
  );
  return items.length ? [element("b", "What counted, and with what weight: "), ...items] : [];
}

function provenance() {
  const method =
    { leiden: "the Leiden method", average: "average linkage", kmeans: "k-means", em: "a Gaussian mixture" }[
      data.method
    ] ?? data.method;
  const { where = [], same = [], different = [] } = data.filters;
  const conditions = [
    ...where,
    ...same.map((name) => `the same ${spoken(name)}`),
    ...different.map((name) => `a different ${spoken(name)}`),
  ];
  const date = new Date(`${data.date}T12:00`).toLocaleDateString("en-GB", { dateStyle: "long" });
  return [
    `Each ${one} lists up to ${whole(data.topK)} closest matches${conditions.length ? `, limited to those with ${conditions.join(" and ")}` : ""}.`,
    `Communities were found by ${method}. The dendrogram uses average linkage${data.method === "average" ? "" : ", so its branches can differ from them"}.`,
    `Written by simgraph on ${date}.`,
  ].join(" ");
}

d3.selectAll(".one").text(one);
d3.selectAll(".many").text(many);
d3.select("#summary").text(summary());
document.getElementById("made-up").hidden = !data.madeUp;
if (strongestScore > 1) d3.select("#ceiling").text("upwards");
d3.select("#made").text(provenance());
document.getElementById("notices").append(...notices());
document.getElementById("weights").append(...weights());
startMap();
startPanel();
startOverlaps();
startCommunities();
startDendrogram();
