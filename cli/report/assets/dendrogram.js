// A branch is a range [from, to) of the nodes, and `data.joins[i]` is where node i meets node i + 1.

function startDendrogram() {
  const ALL_LEAVES = 70,
    BRANCHES = 40,
    EXAMPLES = 3,
    ROW = 19,
    TOP = 44;
  const svg = d3.select("#dendrogram svg"),
    back = document.querySelector("#dendrogram button");
  const opened = [[0, mappedCount]];

  function branch(from, to) {
    const counts = d3.sort(
      d3.rollup(d3.range(from, to), (each) => each.length, discOf),
      ([, count]) => -count,
    );
    // Its weakest join; of equal ones the most central, so that unrelated groups do not form a long ladder.
    const middle = (from + to) / 2 - 1;
    const cut = d3.least(
      d3.range(from, to - 1),
      (a, b) => data.joins[a] - data.joins[b] || Math.abs(a - middle) - Math.abs(b - middle),
    );
    return { from, to, size: to - from, counts, cut, similarity: data.joins[cut] };
  }

  // Opens the largest branches, mixed ones sooner, until the picture is full.
  function unfolded([from, to]) {
    const root = branch(from, to),
      tips = [root],
      urge = (each) => (each.size > 1 ? 3 * each.size - 2 * each.counts[0][1] : 0);
    while (tips.length < (root.size <= ALL_LEAVES ? root.size : BRANCHES)) {
      const [next] = tips.splice(d3.maxIndex(tips, urge), 1);
      next.children = [branch(next.from, next.cut + 1), branch(next.cut + 1, next.to)];
      tips.push(...next.children);
    }
    return d3.hierarchy(root);
  }

  function caption({ from, size, counts }) {
    if (size === 1) return fullName(from);
    const [disc, count] = counts[0];
    if (2 * count <= size) return `${counted(size)}, mixed`;
    const name = disc === ALONE ? "in no community" : `in “${discName(disc)}”`;
    return `${counted(size)}, ${count === size ? "all" : whole(count)} ${name}`;
  }

  function examples({ from, to, size, counts }) {
    const typical = members[counts[0][0]].filter((node) => from <= node && node < to);
    const shown = size > EXAMPLES ? typical.slice(0, EXAMPLES) : d3.range(from, to);
    return size > 1 ? `: ${shown.map((node) => nodes.name[node]).join(" · ")}` : "";
  }

  function draw() {
    const root = unfolded(opened.at(-1)),
      tips = root.leaves(),
      width = svg.node().clientWidth;
    const tree = Math.round(width * (width < 700 ? 0.3 : 0.36)),
      height = TOP + tips.length * ROW;
    const { x, ticks } = scaleFor(root, tree);
    tips.forEach((tip, row) => (tip.y = TOP + (row + 0.5) * ROW));
    root.eachAfter((each) => {
      each.x = each.data.size > 1 ? x(each.data.similarity) : tree;
      if (each.children) each.y = d3.mean(each.children, (child) => child.y);
    });
    const colour = ({ data: { counts, size } }) =>
      counts[0][1] >= 0.8 * size ? discColours[counts[0][0]] : GREY;
    svg.attr("viewBox", [0, 0, width, height]).selectChildren().remove();
    drawAxis(x, ticks, height);
    svg
      .append("g")
      .selectAll()
      .data(root.links())
      .join("path")
      .attr("class", "link")
      .attr("d", ({ source, target }) => `M${source.x},${source.y}V${target.y}H${target.x}`)
      .attr("stroke", ({ target }) => colour(target));
    const leaf = svg
      .append("g")
      .selectAll()
      .data(tips)
      .join("g")
      .attr("class", "leaf")
      .attr("tabindex", 0)
      .on("click", (_, tip) => open(tip.data))
      .on("keydown", ({ key }, tip) => key === "Enter" && open(tip.data));
    leaf
      .append("path")
      .attr("fill", colour)
      .attr("fill-opacity", (tip) => (tip.data.size > 1 ? 0.5 : 1))
      .attr("d", (tip) =>
        tip.data.size > 1
          ? `M${tip.x},${tip.y}L${tree + 4},${tip.y - 7}v14z`
          : `M${tree - 4},${tip.y}a4,4 0 1 0 8,0a4,4 0 1 0 -8,0`,
      );
    leaf
      .append("text")
      .attr("x", tree + 11)
      .attr("y", (tip) => tip.y)
      .attr("dy", "0.35em")
      .attr("fill", INK)
      .each(function (tip) {
        fit(this, caption(tip.data), examples(tip.data), width - tree - 12);
      });
    leaf.append("title").text((tip) => caption(tip.data));
    back.hidden = opened.length < 2;
  }

  // Spreads out the low scores, where most joins are: by a root, or in a large graph by a logarithm.
  function scaleFor(root, width) {
    const scores = root
      .descendants()
      .map((each) => each.data.similarity)
      .filter((score) => score > 0);
    const [lowest, highest] = scores.length ? d3.extent(scores) : [1, 1];
    const range = [10, width - 12],
      steps = width < 250 ? 2 : 5;
    if (highest < 1000 * lowest) {
      const x = d3.scaleSqrt([0, highest], range).nice().clamp(true);
      return {
        x,
        ticks: d3.range(steps + 1).map((step) => +((step / steps) ** 2 * x.domain()[1]).toPrecision(1)),
      };
    }
    const [least, most] = [lowest, highest].map((score) => Math.floor(Math.log10(score)));
    const powers = d3.range(most, least, -Math.ceil((most - least) / steps));
    return {
      x: d3.scaleSymlog([0, highest], range).constant(lowest).clamp(true),
      ticks: [0, ...powers.map((power) => +`1e${power}`)],
    };
  }

  function drawAxis(x, ticks, height) {
    const axis = d3
      .axisTop(x)
      .tickValues(ticks.filter((tick) => tick <= x.domain()[1]))
      .tickFormat((tick) => (tick && tick < 0.001 ? tick.toExponential(0) : String(tick)))
      .tickSize(TOP - 6 - height);
    const drawn = svg
      .append("g")
      .attr("transform", `translate(0,${TOP - 6})`)
      .attr("color", "#5a6675")
      .call(axis)
      .attr("font-size", 12)
      .attr("font-family", null);
    drawn.select(".domain").remove();
    drawn.selectAll("line").attr("stroke", "#e9edf1");
    svg
      .append("text")
      .attr("x", 6)
      .attr("y", 13)
      .attr("fill", "#5a6675")
      .text("Average score at which branches join");
  }

  // The second text is paler, and is the first to be cut.
  function fit(text, first, second, room) {
    let content = first + second;
    text.textContent = content;
    const length = text.getComputedTextLength();
    if (length > room) content = shortened(content, Math.floor((content.length * room) / length) - 2);
    d3.select(text)
      .text(content.slice(0, first.length))
      .append("tspan")
      .attr("fill", "#6b7684")
      .text(content.slice(first.length));
  }

  function open({ from, to, size }) {
    if (size === 1) return choose("node", from);
    opened.push([from, to]);
    draw();
  }

  back.onclick = () => {
    opened.pop();
    draw();
  };
  addEventListener("resize", draw);
  draw();
}
