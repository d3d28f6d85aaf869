// Bars of speed against the baseline, by family and by problem.

const MAX_PROBLEM_BARS = 20;
const MAX_FAMILY_BARS = 40;

// Groups are {title, note, bars}, and a bar is {series, ratio, describe, dots}. A bar grows from
// 1× on a logarithmic axis, so twice and half as fast are equally long.
function drawBars(chart, groups, axisTitle, labelWidth, formatRatio = times) {
  const bars = groups.flatMap((group) => group.bars);
  const ratios = bars.flatMap((bar) => [bar, ...(bar.dots ?? [])]).map((each) => each.ratio);
  const axis = logAxis([1, ...ratios], {
    title: axisTitle, format: (tick) => `${number(tick)}×`, steps: "ratio", room: 1.12,
  });
  const heightOf = (group) => Math.max(group.note ? 26 : 0, 20 * group.bars.length) + 12;
  const top = chart.bottom;
  const bottom = groups.reduce((sum, group) => sum + heightOf(group), top);
  const x = drawXAxis(chart, axis, { left: labelWidth, right: CHART_WIDTH - 70, top, bottom });
  const dotCount = ratios.length - bars.length;
  let y = top;
  for (const group of groups) {
    const middle = y + heightOf(group) / 2;
    const fit = (text) => shortened(text, Math.floor((labelWidth - 16) / CHARACTER_WIDTH));
    fill(chart.root, {}, [
      y > top && polyline([[8, y], [CHART_WIDTH - 8, y]], { stroke: theme.grid }),
      label(8, middle + (group.note ? -2 : 4), fit(group.title), { fill: theme.text, "font-weight": 600 }),
      group.note && label(8, middle + 12, fit(group.note), { "font-size": 11.5 })]);
    group.bars.forEach((bar, i) =>
      drawBar(chart, bar, x, middle + 20 * (i - (group.bars.length - 1) / 2), dotCount, formatRatio));
    y += heightOf(group);
  }
  chart.root.append(polyline([[x(1), top], [x(1), bottom]], { stroke: theme.text }));
}

function drawBar(chart, bar, x, y, dotCount, formatRatio) {
  const [left, right] = [x(1), x(bar.ratio)].sort(ascending);
  chart.root.append(
    svg("rect", {
      x: tenth(left), y: y - 8, width: tenth(Math.max(2, right - left)), height: 16,
      fill: colourOf(bar.series), "fill-opacity": bar.dots ? 0.4 : 0.9,
    }),
    label(CHART_WIDTH - 8, y + 4.5, formatRatio(bar.ratio), { fill: theme.text, "text-anchor": "end", "font-weight": 600 }));
  if (!bar.dots) {
    for (let along = left; along <= right; along += HOVER_REACH) chart.spots.push({ ...bar, x: along, y });
    return;
  }
  // The golden ratio spreads the dots evenly across the bar's height.
  scatter(chart, bar.dots.map((dot, i) => ({ ...dot, x: x(dot.ratio), y: y + 10 * ((i * 0.618 + 0.5) % 1) - 5 })),
    2 * dotCount);
  chart.root.append(polyline([[x(bar.ratio), y - 9], [x(bar.ratio), y + 9]], { stroke: theme.text, "stroke-width": 2 }));
}

function problemBar(view, entry, id) {
  const ratio = speedup(entry, view.baseline, [id]);
  const describe = () => [...describeRow(entry.timed.get(id)), `${times(ratio)} the speed of ${view.baseline.name}`];
  return { series: entry, ratio, describe };
}

function familySpeedupChart(view, rivals) {
  const chart = startChart("speedup", `Speed against ${view.baseline.name}, by family`,
    "A bar is the geometric mean, and a dot is one problem. Right of the line is faster.", rivals);
  const families = [...familiesOf(view)];
  const shown = [["Overall", view.common], ...(families.length > 1 ? families.slice(0, MAX_FAMILY_BARS) : [])];
  drawBars(chart, shown.map(([title, ids]) => ({
    title, note: counted(ids.length, "problem"),
    bars: rivals.map((entry) => ({
      series: entry, ratio: speedup(entry, view.baseline, ids),
      dots: ids.map((id) => problemBar(view, entry, id)),
    })),
  })), `times the speed of ${view.baseline.name}`, 190);
  return chart;
}

function problemSpeedupChart(view, rivals) {
  let groups = [...view.baseline.timed].map(([id, row]) => {
    const bars = rivals.filter((entry) => entry.timed.has(id)).map((entry) => problemBar(view, entry, id));
    const note = [row.alg, row.shape, row.dtype, row.layout].filter(Boolean).join("  ");
    return { title: row.name || id, note, bars, best: largest(bars.map((bar) => bar.ratio)) };
  }).filter((group) => group.bars.length > 0).sort((a, b) => b.best - a.best);
  if (groups.length === 0) return null;
  const half = Math.ceil(MAX_PROBLEM_BARS / 2 / Math.sqrt(rivals.length));
  const isCut = groups.length > 2 * half;
  const chart = startChart("speedup-by-problem", `Speed against ${view.baseline.name}, by problem`,
    isCut ? `Of ${counted(groups.length, "problem")}, the ${half} where a rival does best and the ${half} where rivals do worst.`
      : "Right of the line is faster.", rivals);
  if (isCut) groups = [...groups.slice(0, half), ...groups.slice(-half)];
  drawBars(chart, groups, `times the speed of ${view.baseline.name}`, 300);
  return chart;
}

function speedupCharts(view) {
  const rivals = view.entries.filter((entry) => entry !== view.baseline);
  if (rivals.length === 0) return [];
  return [view.common.length > 0 && familySpeedupChart(view, rivals), problemSpeedupChart(view, rivals)];
}
