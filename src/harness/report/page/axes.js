// Logarithmic axes, and the frames that they span.

const TICK_STEPS = {
  decimal: [[10, [1, 2, 5]], [10, [1]], [100, [1]], [1e4, [1]]],
  binary: [[2, [1]], [4, [1]], [32, [1]], [1024, [1]]],
  ratio: [[10, [1, 1.1, 1.25, 1.5, 2, 3, 4, 5, 6, 7, 8, 9]], [10, [1, 1.5, 2, 3, 5, 7]],
    [10, [1, 2, 5]], [10, [1]], [100, [1]]],
};

// Covers `values`, with `room` as a factor to spare at each end.
function logAxis(values, { title = "", format = number, steps = "decimal", room = 1.3 } = {}) {
  return { low: smallest(values) / room, high: largest(values) * room, title, format, steps };
}

// The finest round values of which no more than `limit` fall on the axis.
function ticksOf(axis, limit) {
  let ticks = [];
  for (const [base, multiples] of TICK_STEPS[axis.steps]) {
    ticks = [];
    for (let power = Math.floor(Math.log(axis.low) / Math.log(base)); base ** power <= axis.high; power++) {
      ticks.push(...multiples.map((multiple) => multiple * base ** power));
    }
    ticks = ticks.filter((tick) => tick >= axis.low && tick <= axis.high);
    if (ticks.length <= limit) break;
  }
  return ticks;
}

const scaleOf = (axis, from, to) => (value) =>
  from + ((to - from) * Math.log(value / axis.low)) / Math.log(axis.high / axis.low);

function drawXAxis(chart, axis, box) {
  const x = scaleOf(axis, box.left, box.right);
  for (const tick of axis.ticks ?? ticksOf(axis, (box.right - box.left) / 68)) {
    chart.root.append(polyline([[x(tick), box.top], [x(tick), box.bottom]], { stroke: theme.grid }),
      label(x(tick), box.bottom + 17, axis.format(tick), { "text-anchor": "middle" }));
  }
  chart.root.append(label((box.left + box.right) / 2, box.bottom + 37, axis.title, { "text-anchor": "middle" }));
  chart.bottom = Math.max(chart.bottom, box.bottom + 48);
  return x;
}

// Draws both axes in the box, and returns it with the functions x and y.
function drawFrame(chart, xAxis, yAxis, box) {
  const y = scaleOf(yAxis, box.bottom, box.top);
  for (const tick of ticksOf(yAxis, (box.bottom - box.top) / 30)) {
    chart.root.append(polyline([[box.left, y(tick)], [box.right, y(tick)]], { stroke: theme.grid }),
      label(box.left - 7, y(tick) + 4, yAxis.format(tick), { "text-anchor": "end" }));
  }
  const x = drawXAxis(chart, xAxis, box);
  chart.root.append(
    polyline([[box.left, box.top], [box.left, box.bottom], [box.right, box.bottom]]),
    label(0, 0, yAxis.title, {
      "text-anchor": "middle",
      transform: `translate(${box.left - 50} ${(box.top + box.bottom) / 2}) rotate(-90)`,
    }));
  return { ...box, x, y };
}

// A frame for each title, two abreast, all with the same axes so that they can be compared.
function drawPanels(chart, xAxis, yAxis, titles) {
  const [columns, height] = titles.length > 1 ? [2, 350] : [1, 420];
  const width = CHART_WIDTH / columns;
  const start = chart.bottom;
  return titles.map((title, i) => {
    const left = (i % columns) * width + 70;
    const top = start + 24 + Math.floor(i / columns) * (height + 80);
    chart.root.append(label(left, top - 9, shortened(title, (width - 80) / CHARACTER_WIDTH),
      { fill: theme.text, "font-weight": 600 }));
    return drawFrame(chart, xAxis, yAxis, { left, top, right: left + width - 90, bottom: top + height });
  });
}
