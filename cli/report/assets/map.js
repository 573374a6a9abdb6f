// The map: one canvas, drawn again whenever the view or the choice changes.

// The zoom, in pixels for a member's share of its disc, from which dots carry their names.
const NAMED_FROM = 24;

function startMap() {
  const canvas = document.querySelector("canvas"),
    tip = document.getElementById("tip");
  const context = canvas.getContext("2d");
  const finder = d3.quadtree(
    d3.range(mappedCount),
    (node) => data.points[node][0],
    (node) => data.points[node][1],
  );
  const zoom = d3
    .zoom()
    .filter(isGesture)
    .on("zoom", ({ transform }) => {
      view = transform;
      redraw();
    });
  let view = d3.zoomIdentity,
    width = 0,
    height = 0,
    chosenNode = null,
    chosenDisc = null,
    isDue = false;

  // Plain scrolling and one finger move the page, so the map never traps the reader.
  function isGesture(event) {
    if (event.type === "wheel") return event.ctrlKey || event.metaKey;
    return event.type === "touchstart" ? event.touches.length > 1 : !event.button;
  }

  function framing(circles, largest = 60) {
    const span = (axis) => [
      d3.min(circles, (each) => each[axis] - each[2]),
      d3.max(circles, (each) => each[axis] + each[2]),
    ];
    const [[left, right], [top, bottom]] = [span(0), span(1)];
    const scale = Math.min((width - 40) / (right - left), (height - 56) / (bottom - top), largest);
    return d3.zoomIdentity
      .translate(width / 2, height / 2 + 8)
      .scale(scale)
      .translate(-(left + right) / 2, -(top + bottom) / 2);
  }

  const glide = () => d3.select(canvas).transition().duration(450);
  const related = () =>
    chosenNode === null
      ? []
      : neighboursOf(chosenNode)
          .map((pair) => otherEnd(pair, chosenNode))
          .filter((node) => node < mappedCount);
  const isVisible = ([x, y], reach) => x > -reach && y > -reach && x < width + reach && y < height + reach;
  const dotRadius = () => Math.max(0.9, Math.min(view.k * 0.55, 3 + view.k * 0.07, 8));

  function resize() {
    if (matchMedia("print").matches || (width === canvas.clientWidth && height === canvas.clientHeight))
      return;
    [width, height] = [canvas.clientWidth, canvas.clientHeight];
    // At least two pixels to one, so that the printed map is sharp.
    const density = Math.max(devicePixelRatio, mappedCount > 3000 ? 1 : 2);
    [canvas.width, canvas.height] = [width * density, height * density];
    context.scale(density, density);
    const all = framing(data.discs);
    d3.select(canvas)
      .interrupt()
      .call(zoom.scaleExtent([all.k / 1.5, 150]).transform, all);
    draw();
  }

  function redraw() {
    if (!isDue) requestAnimationFrame(draw);
    isDue = true;
  }

  function draw() {
    isDue = false;
    context.clearRect(0, 0, width, height);
    const discs = d3
      .range(data.discs.length)
      .filter((disc) => isVisible(view.apply(data.discs[disc]), data.discs[disc][2] * view.k));
    discs.forEach(drawDisc);
    if (chosenNode !== null) drawChoice();
    drawLabels(discs);
  }

  function circle([x, y], radius) {
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
  }

  function drawDisc(disc) {
    const radius = dotRadius();
    context.fillStyle = context.strokeStyle = discColours[disc];
    circle(view.apply(data.discs[disc]), data.discs[disc][2] * view.k);
    context.globalAlpha = 0.11;
    context.fill();
    if (disc === chosenDisc) {
      [context.globalAlpha, context.lineWidth] = [1, 2];
      context.stroke();
    }
    context.globalAlpha = chosenNode === null ? 0.85 : 0.35;
    for (const node of members[disc]) {
      const point = view.apply(data.points[node]);
      if (!isVisible(point, radius)) continue;
      // Squares are much quicker to draw, and at this size look the same.
      if (radius < 2) {
        context.fillRect(point[0] - radius, point[1] - radius, 2 * radius, 2 * radius);
      } else {
        circle(point, radius);
        context.fill();
      }
    }
    context.globalAlpha = 1;
  }

  function drawChoice() {
    const from = view.apply(data.points[chosenNode]),
      radius = Math.max(dotRadius(), 4);
    context.strokeStyle = "#1d273366";
    for (const pair of neighboursOf(chosenNode)) {
      const to = data.points[otherEnd(pair, chosenNode)];
      if (!to) continue;
      context.lineWidth = 0.5 + (3.5 * pairs.score[pair]) / strongestScore;
      context.beginPath();
      context.moveTo(...from);
      context.lineTo(...view.apply(to));
      context.stroke();
    }
    for (const node of [...related(), chosenNode]) {
      circle(view.apply(data.points[node]), node === chosenNode ? radius + 2 : radius);
      [context.fillStyle, context.strokeStyle, context.lineWidth] = [
        colourOf(node),
        node === chosenNode ? INK : "#fff",
        2,
      ];
      context.fill();
      context.stroke();
    }
  }

  // In order of importance; a label that would cover an earlier one is left out.
  function drawLabels(discs) {
    const labels = labeller(context, width);
    const nameNode = (node, style) => {
      const point = view.apply(data.points[node]);
      if (isVisible(point, 0)) labels.beside(nodes.name[node], point, dotRadius() + 3, style);
    };
    const nameDiscs = () =>
      discs
        .filter((disc) => disc < 12 || data.discs[disc][2] * view.k > 24)
        .forEach((disc) => nameDisc(labels, disc));
    const keepFree = (node) => labels.keepFree(view.apply(data.points[node]), dotRadius());
    if (chosenNode !== null) {
      [chosenNode, ...related()].forEach(keepFree);
      nameNode(chosenNode, { size: 13, weight: 700, room: 190, insist: true });
      for (const node of related()) nameNode(node, { size: 12, room: Math.max(view.k * 1.7, 120), most: 3 });
      return nameDiscs();
    }
    nameDiscs();
    const named = view.k > NAMED_FROM ? discs.flatMap((disc) => members[disc]) : [];
    named.forEach(keepFree);
    for (const node of named)
      nameNode(node, { size: view.k < 55 ? 10 : 12, room: Math.max(view.k * 1.7, 76), most: 3 });
  }

  function nameDisc(labels, disc) {
    const [x, y] = view.apply(data.discs[disc]),
      radius = data.discs[disc][2] * view.k;
    if (x < 0 || x > width) return;
    // Among a few large dots a name sits on the rim; among many small ones, in the middle.
    const isCrowded = view.k < 16 && chosenNode === null && chosenDisc === null;
    const size = Math.min(14, Math.max(width < 500 ? 9.5 : 11, 9 + radius / 22));
    const style = {
      size,
      weight: 700,
      colour: d3.color(discColours[disc]).darker(1.2),
      room: Math.max((isCrowded ? 1.7 : 2.4) * radius, 60),
      most: radius < 44 ? 2 : 3,
    };
    const name = radius < 36 ? discName(disc).split(", ")[0] : discName(disc);
    const rim = [Math.max(y - radius + size / 2, Math.min(20, y)), Math.min(y + radius, height - 20)];
    labels.centred(name, x, isCrowded ? [y] : [...rim, rim[0] - 1.5 * size], style);
  }

  function pointedAt(event) {
    const [x, y] = view.invert(d3.pointer(event, canvas));
    const node = view.k > 5 ? finder.find(x, y, (dotRadius() + 5) / view.k) : undefined;
    if (node !== undefined) return ["node", node, fullName(node)];
    const disc = data.discs.findIndex(([discX, discY, radius]) => Math.hypot(x - discX, y - discY) <= radius);
    return disc < 0 ? ["clear"] : ["community", disc, `${discName(disc)} · ${counted(discSize(disc))}`];
  }

  function showTip(event) {
    const text = pointedAt(event)[2],
      [x, y] = d3.pointer(event, canvas);
    [tip.hidden, tip.textContent, canvas.style.cursor] = [!text, text ?? "", text ? "pointer" : "grab"];
    Object.assign(tip.style, { left: `${Math.max(0, Math.min(x + 14, width - 260))}px`, top: `${y + 16}px` });
  }

  events.on("node.map", (node) => {
    [chosenNode, chosenDisc] = [node, null];
    const circles = [node, ...related()].map((each) => [...data.points[each], 2.5]);
    if (members[discOf(node)].length <= 60) circles.push(data.discs[discOf(node)]);
    // A view that is nearly the whole map would only cut its edges off.
    const [close, all] = [framing(circles), framing(data.discs)];
    glide().call(zoom.transform, close.k > 1.4 * all.k ? close : all);
    redraw();
  });
  events.on("community.map", (disc) => {
    [chosenNode, chosenDisc] = [null, disc];
    glide().call(zoom.transform, framing([data.discs[disc]], 80));
    redraw();
  });
  events.on("clear.map", () => {
    chosenNode = chosenDisc = null;
    redraw();
  });
  d3.select(canvas)
    .call(zoom.wheelDelta((event) => -Math.max(-30, Math.min(30, event.deltaY)) / 60))
    .on("dblclick.zoom", null)
    .on("click", (event) => choose(...pointedAt(event)))
    .on("mousemove", showTip)
    .on("mouseleave", () => (tip.hidden = true));
  d3.select("#zoom-in").on("click", () => glide().call(zoom.scaleBy, 2));
  d3.select("#zoom-out").on("click", () => glide().call(zoom.scaleBy, 0.5));
  d3.select("#zoom-all").on("click", () => {
    choose("clear");
    glide().call(zoom.transform, framing(data.discs));
  });
  new ResizeObserver(resize).observe(canvas);
  resize();
}
