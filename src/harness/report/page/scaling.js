// How speed grows with threads: a line for each contender, or for each family of a lone one.

// Over the problems that were timed at every thread count. Null without two counts.
function scalingLine(series, contender, choice) {
  const steps = contender.machine.threadCounts
    .map((threads) => ({ threads, timed: timedRows(contender, threads, choice) }))
    .filter((step) => step.timed.size > 0);
  if (steps.length < 2) return null;
  const ids = [...steps[0].timed.keys()].filter((id) => steps.every((step) => step.timed.has(id)));
  if (ids.length === 0) return null;
  const points = steps.map((step) => {
    const gain = speedup(step, steps[0], ids);
    const efficiency = (gain * steps[0].threads) / step.threads;
    const describe = () => [
      `${series.name}, ${counted(step.threads, "thread")}`,
      `${number(scoreOf(step, ids))} GB/s over ${counted(ids.length, "problem")}`,
      `${times(gain)} the speed of ${counted(steps[0].threads, "thread")}: ${percent(efficiency)} efficient`,
    ];
    return { series, threads: step.threads, gbps: scoreOf(step, ids), gain, efficiency, describe };
  });
  return points.every((point) => point.gbps > 0) ? { series, points, ids } : null;
}

function scalingLines(view) {
  const families = view.entries.length === 1 ? [...familiesOf(view).keys()] : [];
  const lines = families.length > 1 && families.length <= theme.series.length
    ? families.map((family, index) => scalingLine({ name: family, index }, view.baseline, { ...view.choice, family }))
    : view.entries.map((entry) => scalingLine(entry, entry, view.choice));
  return lines.filter(Boolean);
}

function scalingChart(view) {
  const lines = scalingLines(view);
  if (lines.length === 0) return null;
  const points = lines.flatMap((line) => line.points);
  const counts = distinct(points.map((point) => point.threads)).sort(ascending);
  const ideal = counts.at(-1) / counts[0];
  const chart = startChart("scaling", "Thread scaling",
    "Each line is against its own fewest threads, as a geometric mean. The dashed line is perfect scaling.",
    lines.map((line) => line.series));
  const xAxis = { ...logAxis(counts, { title: "threads", steps: "binary", room: 1.04 }), ticks: counts.length <= 12 ? counts : null };
  const yAxis = logAxis([1, ideal, ...points.map((point) => point.gain)],
    { title: "speed-up", format: (tick) => `${number(tick)}×`, steps: "ratio", room: 1.06 });
  const { x, y, right } = drawFrame(chart, xAxis, yAxis,
    { left: 70, right: CHART_WIDTH - 310, top: chart.bottom + 4, bottom: chart.bottom + 300 });
  chart.root.append(polyline([[x(counts[0]), y(1)], [x(counts.at(-1)), y(ideal)]], { "stroke-dasharray": "6 3" }));
  let above = 0;
  for (const line of lines.sort((a, b) => b.points.at(-1).gain - a.points.at(-1).gain)) {
    const placed = line.points.map((point) => ({ ...point, x: x(point.threads), y: y(point.gain) }));
    const last = placed.at(-1);
    above = Math.max(above + 17, last.y);
    chart.root.append(
      polyline(placed.map((point) => [point.x, point.y]), { stroke: colourOf(line.series), "stroke-width": 2 }),
      marker(line.series, right + 16, above, 4.5),
      label(right + 27, above + 4.5,
        `${shortened(line.series.name, 19)}: ${times(last.gain)}, ${percent(last.efficiency)} efficient`, { fill: theme.text }));
    scatter(chart, placed);
  }
  chart.bottom = Math.max(chart.bottom, above + 12);
  return chart;
}
