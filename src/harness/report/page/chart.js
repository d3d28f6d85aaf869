// A chart is an SVG that stands alone: it has its own title, legend and colours, and no CSS.

const CHART_WIDTH = 1000;
const CHARACTER_WIDTH = 7; // a generous mean at the 12.5 px of labels

// Each series has a shape as well as a colour. These are paths around the origin, of radius 1.
const SHAPES = [
  (r) => `m${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`,
  (r) => `m${-r} ${-r}h${2 * r}v${2 * r}h${-2 * r}z`,
  (r) => `m0 ${-1.25 * r}l${1.25 * r} ${2.25 * r}h${-2.5 * r}z`,
  (r) => `m0 ${-1.25 * r}l${1.25 * r} ${1.25 * r} ${-1.25 * r} ${1.25 * r} ${-1.25 * r} ${-1.25 * r}z`,
  (r) => `m0 ${1.25 * r}l${1.25 * r} ${-2.25 * r}h${-2.5 * r}z`,
];

let theme = {};

function readTheme() {
  const style = getComputedStyle(document.documentElement);
  const names = ["panel", "text", "muted", "grid", "line", "alert", "series"];
  theme = Object.fromEntries(names.map((name) => [name, style.getPropertyValue(`--${name}`).trim()]));
  theme.series = theme.series.split(/\s+/);
}

const tenth = (value) => Math.round(value * 10) / 10;
const colourOf = (series) => series.colour ?? theme.series[series.index % theme.series.length];

const marker = (series, x, y, radius, opacity = 1) => svg("path", {
  d: `M${tenth(x)} ${tenth(y)}${SHAPES[series.index % SHAPES.length](radius)}`,
  fill: colourOf(series), "fill-opacity": opacity,
});

const swatch = (series) =>
  svg("svg", { width: 12, height: 12, "aria-hidden": "true" }, marker(series, 6, 6.5, 4.5));

const label = (x, y, text, attributes = {}) =>
  svg("text", { x: tenth(x), y: tenth(y), fill: theme.muted, ...attributes }, text);

const polyline = (points, attributes = {}) => svg("polyline", {
  points: points.map((point) => point.map(tenth)).join(" "),
  fill: "none", stroke: theme.line, ...attributes,
});

// `bottom` is where the next part goes; `spots` are the places that a pointer can name.
function startChart(name, title, subtitle, legend) {
  const root = svg("svg", {
    role: "img", "aria-label": title, "font-size": 12.5,
    "font-family": "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif",
  }, svg("rect", { width: "100%", height: "100%", fill: theme.panel }),
  label(8, 22, title, { fill: theme.text, "font-size": 17, "font-weight": 700 }),
  label(8, 43, shortened(subtitle, 150)));
  let [x, y] = [14, 68];
  for (const series of legend) {
    const text = shortened(series.name, 44);
    const width = 34 + CHARACTER_WIDTH * text.length;
    if (x + width > CHART_WIDTH) [x, y] = [14, y + 20];
    root.append(marker(series, x, y - 4.5, 4.5), label(x + 11, y, text, { fill: theme.text }));
    x += width;
  }
  return { name, root, spots: [], bottom: legend.length > 0 ? y + 16 : 60 };
}

// Points are {series, x, y, describe}. The more there are, the smaller and fainter, and a point
// that would only cover another of its series is not drawn, though a pointer still finds it.
function scatter(chart, points, count = points.length) {
  const [radius, opacity] = count <= 40 ? [5, 0.9] : count <= 600 ? [3.5, 0.75] : [2, 0.5];
  const drawn = new Set();
  const group = svg("g");
  for (const point of points) {
    chart.spots.push(point);
    const cell = [point.series.index, Math.round(point.x / 2), Math.round(point.y / 2)].join();
    if (!drawn.has(cell)) group.append(marker(point.series, point.x, point.y, radius, opacity));
    drawn.add(cell);
  }
  chart.root.append(group);
}

function describeRow(row) {
  return [
    row.name, row.problem,
    [row.contender.name, row.impl, counted(row.threads, "thread")].filter(Boolean).join(" · "),
    `${number(row.median_us)} µs · ${number(row.gbps)} GB/s · ${number(row.gops)} Gop/s`,
    row.roof_pct && `${number(row.roof_pct)}% of the ${row.bound} roof · ${byteSize(row.bytes)} in ${row.level}`,
  ];
}
