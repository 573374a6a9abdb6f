// Writes the labels of one frame of the map, each only where it covers no earlier one.

function labeller(context, width) {
  const font = getComputedStyle(document.body).fontFamily;
  // Boxes as [left, top, right, bottom]. The first is under the zoom buttons.
  const taken = [[width - 180, 0, width, 44]];
  const isFree = (box) =>
    !taken.some((other) => box[0] < other[2] && other[0] < box[2] && box[1] < other[3] && other[1] < box[3]);
  Object.assign(context, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });

  function wrapped(text, room, most) {
    const lines = [];
    for (const word of shortened(text, 120).split(/\s+/)) {
      const longer = `${lines.at(-1)} ${word}`;
      if (lines.length && context.measureText(longer).width <= room) lines[lines.length - 1] = longer;
      else lines.push(shortened(word, 26));
    }
    if (lines.length > most) lines[most - 1] = `${lines[most - 1].replace(/[,;:]$/, "")}…`;
    return lines.slice(0, most);
  }

  // `places` gives the centres to try, from half the label's width and height.
  function write(text, { size, weight = 400, colour = INK, room, most = 2, insist }, places, hasPlate) {
    context.font = `${weight} ${size}px ${font}`;
    const lines = wrapped(text, room, most),
      leading = size * 1.15;
    const across = d3.max(lines, (line) => context.measureText(line).width) / 2 + (hasPlate ? 5 : 1);
    const down = (lines.length * leading) / 2 + (hasPlate ? 3 : 0);
    const inside = (x) => Math.max(across, Math.min(width - across, x));
    const boxes = places(across, down).map(([x, y]) => [
      inside(x) - across,
      y - down,
      inside(x) + across,
      y + down,
    ]);
    const box = boxes.find(isFree) ?? (insist && boxes[0]);
    if (!box) return;
    taken.push(box);
    Object.assign(context, { fillStyle: "#fffffff0", strokeStyle: "#ffffffb0", lineWidth: 2.5 });
    if (hasPlate) {
      context.beginPath();
      context.roundRect(box[0], box[1], 2 * across, 2 * down, 5);
      context.fill();
      Object.assign(context, { strokeStyle: d3.color(colour).copy({ opacity: 0.3 }), lineWidth: 1 });
      context.stroke();
    }
    context.fillStyle = colour;
    lines.forEach((line, place) => {
      const at = [box[0] + across, box[1] + down + (place - (lines.length - 1) / 2) * leading + 1];
      if (!hasPlate) context.strokeText(line, ...at);
      context.fillText(line, ...at);
    });
  }

  return {
    keepFree([x, y], radius) {
      if (Math.abs(x - width / 2) < width && Math.abs(y) < 2 * width)
        taken.push([x - radius, y - radius, x + radius, y + radius]);
    },
    centred: (text, x, heights, style) => write(text, style, () => heights.map((y) => [x, y]), true),
    // Under, over, right or left of the point, or else under or over it and pushed to one side.
    beside(text, [x, y], gap, style) {
      const sides = (across, down) => [
        [x, y + gap + down],
        [x, y - gap - down],
        [x + gap + across, y],
        [x - gap - across, y],
        ...d3.cross([1, -1], [1, -1], (right, low) => [x + right * (across - gap), y + low * (gap + down)]),
      ];
      write(text, style, sides, false);
    },
  };
}
