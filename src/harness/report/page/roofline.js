// The two charts of rows under a machine's ceilings. Each machine has a panel of its own.

// Each machine's plottable rows and its ceilings. One contender alone is coloured by family.
function panelsOf(view, isPlottable) {
  const families = distinct(view.entries.flatMap((entry) => [...entry.timed.values()].map((row) => row.family)));
  const byFamily = view.entries.length === 1 && families.length <= theme.series.length;
  const legend = byFamily ? families.map((name, index) => ({ name, index })) : view.entries;
  const seriesOf = (row) => (byFamily ? legend[families.indexOf(row.family)] : row.contender);
  const panels = [...groupBy(view.entries, (entry) => entry.machine)].map(([machine, entries]) => ({
    title: [machine.name, counted(entries[0].threads, "thread"), machine.cpu].filter(Boolean).join(" · "),
    // In order of problem, so that no series lies wholly on top of another.
    rows: [...groupBy(entries.flatMap((entry) => [...entry.timed.values()]), (row) => row.problem).values()]
      .flat().filter(isPlottable),
    ...ceilingsOf(machine, entries[0].threads),
  }));
  return { panels, legend, seriesOf, rows: panels.flatMap((panel) => panel.rows) };
}

// A warm run of small problems does not take the memory that measuring DRAM needs.
const missingLevelNote = (panels) =>
  (panels.some(({ levels }) => levels.length > 0 && levels.at(-1).level !== "DRAM")
    ? " For DRAM too, run with --ceilings full." : "");

// A halo keeps the text legible over points and lines.
function ceilingLabel(x, y, text, attributes = {}) {
  const halo = { stroke: theme.panel, "stroke-width": 4, "stroke-linejoin": "round", "aria-hidden": "true" };
  return [label(x, y, text, { ...attributes, ...halo }), label(x, y, text, { ...attributes, fill: theme.text })];
}

// The peaks of the types in use, highest first. Types within a fifth of each other share a line.
function peaksOf(panel) {
  const peaks = [];
  const types = distinct(panel.rows.map((row) => row.dtype.split(":")[0])).filter((type) => panel.peakOf(type) > 0);
  for (const type of types.sort((a, b) => panel.peakOf(b) - panel.peakOf(a))) {
    if (panel.peakOf(type) > 0.8 * peaks.at(-1)?.gops) peaks.at(-1).types.push(type);
    else peaks.push({ types: [type], gops: panel.peakOf(type) });
  }
  return peaks;
}

function drawRoofs(chart, frame, panel, xAxis) {
  const { x, y } = frame;
  const labels = [];
  const top = panel.peaks[0]?.gops ?? Infinity;
  const angle = (Math.atan2(y(2) - y(1), x(2) - x(1)) * 180) / Math.PI;
  // Each label sits on its line, and one that would touch another moves along it.
  const lastInColumn = [];
  for (const { level, gbps } of panel.levels) {
    const end = Math.min(xAxis.high, top / gbps);
    const left = y(gbps * xAxis.low);
    chart.root.append(polyline([[frame.left, left], [x(end), y(gbps * end)]], { "stroke-width": 1.5 }));
    let column = 0;
    while (Math.abs(left - lastInColumn[column]) * Math.cos((angle * Math.PI) / 180) < 12) column++;
    lastInColumn[column] = left;
    const text = `${level} ${number(gbps)} GB/s`;
    const along = 14 + 120 * column;
    labels.push(svg("g", { transform: `translate(${frame.left} ${tenth(left)}) rotate(${tenth(angle)})` },
      svg("rect", { x: along - 3, y: -2, width: CHARACTER_WIDTH * text.length + 8, height: 4, fill: theme.panel }),
      label(along, 4, text, { fill: theme.text })));
  }
  let previous = -Infinity;
  for (const { types, gops } of panel.peaks) {
    const from = Math.max(xAxis.low, gops / (panel.levels[0]?.gbps ?? Infinity));
    chart.root.append(polyline([[x(from), y(gops)], [frame.right, y(gops)]], { "stroke-width": 1.5, "stroke-dasharray": "6 3" }));
    previous = y(gops) - 5 - previous < 14 ? Math.max(y(gops), previous) + 14 : y(gops) - 5;
    labels.push(ceilingLabel(frame.right - 4, previous, `${types.join(", ")} ${number(gops)} Gop/s`, { "text-anchor": "end" }));
  }
  return labels;
}

function rooflineChart(view) {
  const { panels, legend, seriesOf, rows } = panelsOf(view, (row) => row.intensity > 0 && row.gops > 0);
  if (rows.length === 0) return null;
  panels.forEach((panel) => (panel.peaks = peaksOf(panel)));
  const peaks = panels.flatMap((panel) => panel.peaks.map((peak) => peak.gops));
  const bandwidths = panels.flatMap((panel) => panel.levels.map((level) => level.gbps));
  const ridges = panels.filter((panel) => panel.peaks.length > 0)
    .flatMap((panel) => panel.levels.map((level) => panel.peaks[0].gops / level.gbps));
  const intensities = rows.map((row) => row.intensity);
  const xAxis = logAxis([...intensities, smallest(intensities) / 4, ...ridges], { title: "operations per byte", room: 1.6 });
  const roofEnds = peaks.length > 0 ? peaks : bandwidths.map((gbps) => gbps * xAxis.high);
  const yAxis = logAxis([...rows.map((row) => row.gops), ...roofEnds, ...bandwidths.map((gbps) => gbps * xAxis.low)],
    { title: "Gop/s", room: 1.7 });
  const chart = startChart("roofline", "Roofline",
    "A point is one problem. Slopes are the bandwidth of each level of memory; dashes are arithmetic peaks." +
    missingLevelNote(panels), legend);
  drawPanels(chart, xAxis, yAxis, panels.map((panel) => panel.title)).forEach((frame, i) => {
    const labels = drawRoofs(chart, frame, panels[i], xAxis);
    scatter(chart, panels[i].rows.map((row) => ({
      series: seriesOf(row), x: frame.x(row.intensity), y: frame.y(row.gops), describe: () => describeRow(row),
    })));
    fill(chart.root, {}, labels);
  });
  return chart;
}

// A ceiling spans the sizes of the rows at its level, and the size at which it was measured.
function levelSpans(panel) {
  const rowsAt = groupBy(panel.rows.filter((row) => row.cache === "warm"), (row) => row.level);
  const spans = panel.levels.filter((each) => each.bytes > 0).map((each) => {
    const sizes = [each.bytes, ...(rowsAt.get(each.level) ?? []).map((row) => row.bytes)];
    return { ...each, from: smallest(sizes), to: largest(sizes) };
  });
  spans.slice(1).forEach((span, i) => (span.from = spans[i].to = Math.sqrt(span.from * spans[i].to)));
  return spans;
}

function bandwidthChart(view) {
  const { panels, legend, seriesOf, rows } = panelsOf(view, (row) => row.bytes > 0 && row.gbps > 0);
  if (rows.length === 0) return null;
  const levels = panels.flatMap((panel) => (panel.spans = levelSpans(panel)));
  const xAxis = logAxis([...rows, ...levels].map((each) => each.bytes),
    { title: "working set", format: byteSize, steps: "binary", room: 2 });
  const yAxis = logAxis([...rows, ...levels].map((each) => each.gbps), { title: "GB/s", room: 1.6 });
  const chart = startChart("bandwidth", "Bandwidth against working set",
    "A point is one problem. The steps are the best that a plain loop reached at each level of memory." +
    missingLevelNote(panels), legend);
  drawPanels(chart, xAxis, yAxis, panels.map((panel) => panel.title)).forEach(({ x, y, left, right }, i) => {
    const steps = panels[i].spans.map((span, at, all) =>
      ({ ...span, left: at === 0 ? left : x(span.from), right: at === all.length - 1 ? right : x(span.to) }));
    chart.root.append(polyline(steps.flatMap((step) => [[step.left, y(step.gbps)], [step.right, y(step.gbps)]]),
      { "stroke-width": 1.5 }));
    scatter(chart, panels[i].rows.map((row) => ({
      series: seriesOf(row), x: x(row.bytes), y: y(row.gbps), describe: () => describeRow(row),
    })));
    fill(chart.root, {}, steps.map((step) =>
      ceilingLabel(step.right === right ? right - 4 : step.left + 5, y(step.gbps) - 6,
        `${step.level} ${number(step.gbps)} GB/s`, { "text-anchor": step.right === right ? "end" : "start" })));
  });
  return chart;
}
