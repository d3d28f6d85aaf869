// The controls, and the drawing of the page from them.

const model = buildModel(JSON.parse(document.getElementById("data").textContent));
const timed = model.rows.filter(isTimed);
const caches = distinct(timed.map((row) => row.cache)).sort().reverse();

// No thread count means each machine's highest, and no family means all.
const choice = { threads: 0, cache: caches[0], family: "", baseline: model.contenders[0], hidden: new Set() };

// `options` are [text, value]. A menu of one option is no choice, and is left out.
function menu(title, key, options) {
  return options.length > 1 && html("label", {}, title, html("select", {
    name: key,
    change: (event) => {
      choice[key] = options[event.target.selectedIndex][1];
      draw();
    },
  }, options.map(([text, value]) => html("option", { selected: value === choice[key] }, text))));
}

function toggle(contender) {
  const change = (event) => {
    choice.hidden[event.target.checked ? "delete" : "add"](contender);
    draw();
  };
  return html("label", {}, html("input", { type: "checkbox", checked: !choice.hidden.has(contender), change }), contender.name);
}

function controls() {
  const counts = distinct(timed.map((row) => row.threads)).sort(ascending);
  const families = distinct(timed.map((row) => row.family));
  const orAll = (all, values) => (values.length > 1 ? [all, ...values.map((value) => [String(value), value])] : []);
  return [
    menu("Threads", "threads", orAll(["most", 0], counts)),
    menu("Cache", "cache", caches.map((cache) => [cache, cache])),
    menu("Family", "family", orAll(["all", ""], families)),
    menu("Against", "baseline", model.contenders.map((each) => [each.name, each])),
    model.contenders.length > 1 && model.contenders.map(toggle),
  ];
}

// Returns the charts that it drew.
function draw() {
  readTheme();
  const view = select(model, choice);
  const charts = {
    nodes: [nodesChart(model)],
    speedup: speedupCharts(view),
    roofline: [rooflineChart(view)],
    bandwidth: [bandwidthChart(view)],
    scaling: [scalingChart(view)],
  };
  show("summary", summarySection(model, view));
  show("scores", scoresSection(view));
  show("machines", machinesSection(model, view));
  for (const [id, drawn] of Object.entries(charts)) show(id, drawn.filter(Boolean).map(figure));
  return Object.values(charts).flat().filter(Boolean);
}

function setTheme(isDark) {
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  return draw();
}

function start() {
  if (model.title) show("title", (document.title = model.title));
  const problems = distinct(model.rows.map((row) => row.problem)).length;
  show("subtitle", `${counted(problems, "problem")} · ${counted(model.rows.length, "row")} · ` +
    `${someOf(model.machines.map((machine) => machine.name))} · a row has a time only if its result was checked and right`);
  show("controls", controls());
  show("warnings", warningsSection(model));
  show("rows", rowsSection(model));
  const system = matchMedia("(prefers-color-scheme: dark)");
  system.addEventListener("change", () => setTheme(system.matches));
  document.getElementById("theme").addEventListener("click",
    () => setTheme(document.documentElement.dataset.theme !== "dark"));
  setTheme(system.matches);
}

// For `ridgebench report --svg`: a browser prints a script's text as it is, without escapes.
function exportCharts() {
  const lines = setTheme(false).map((chart) => `\nchart ${chart.name} ${svgText(chart)}\n`);
  document.documentElement.replaceChildren(html("script", { type: "text/plain" }, lines.join("")));
}

if (location.hash === "#export") exportCharts();
else start();
