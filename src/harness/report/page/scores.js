// What the controls select, and the scores over it. A score is a geometric mean, and contenders
// are only ever compared on problems that each of them timed.

// Beyond this many times the stream loop's time, a kernel is a scalar fallback and no real rival.
const CONTESTED_WITHIN = 20;
const LEVELS = ["L1", "L2", "L3", "DRAM"];

// Problem id -> row, the median one where several nodes or runs timed a problem.
function timedRows(contender, threads, choice) {
  const rows = contender.rows.filter((row) =>
    row.threads === threads && row.cache === choice.cache && !(row.variant > 0) && isTimed(row) &&
    (!choice.family || row.family === choice.family));
  const groups = groupBy(rows, (row) => row.problem);
  for (const [id, same] of groups) {
    groups.set(id, same.sort((a, b) => a.median_us - b.median_us)[(same.length - 1) >> 1]);
  }
  return groups;
}

// `entries` are the shown contenders with their rows; `common` are the ids that all of them timed.
function select(model, choice) {
  const entries = model.contenders.filter((each) => !choice.hidden.has(each)).map((contender) => {
    const threads = choice.threads || contender.machine.threadCounts.at(-1);
    return { ...contender, contender, threads, timed: timedRows(contender, threads, choice) };
  }).filter((entry) => entry.timed.size > 0);
  const baseline = entries.find((entry) => entry.contender === choice.baseline) ?? entries[0];
  const problems = distinct(entries.flatMap((entry) => [...entry.timed.keys()]));
  const isCommon = (id) => entries.every((entry) => entry.timed.has(id));
  return {
    choice, entries, baseline,
    common: problems.filter(isCommon),
    leftOut: problems.filter((id) => !isCommon(id)),
  };
}

const meanOf = (entry, ids, valueOf) =>
  geometricMean(ids.map((id) => valueOf(entry.timed.get(id)) ?? NaN));
const scoreOf = (entry, ids) => meanOf(entry, ids, (row) => row.gbps);
const roofShare = (entry, ids) => meanOf(entry, ids, (row) => row.roof_pct) / 100;
const speedup = (entry, over, ids) =>
  meanOf(over, ids, (row) => row.median_us) / meanOf(entry, ids, (row) => row.median_us);
const familiesOf = (view) => groupBy(view.common, (id) => view.baseline.timed.get(id).family);

// Those on which at least two contenders have tuned code.
const contested = (view) => view.common.filter((id) =>
  view.entries.map((entry) => entry.timed.get(id))
    .filter((row) => row.median_us < CONTESTED_WITHIN * (row.stream_us ?? Infinity)).length > 1);

function scoreRow(view, title, ids) {
  const ratios = view.entries.map((entry) => speedup(entry, view.baseline, ids));
  const compares = view.entries.length > 1;
  return html("tr", {}, html("td", {}, title), numberCell(number(ids.length)),
    view.entries.map((entry, i) => numberCell(
      html("span", { class: compares && ratios[i] === largest(ratios) && "best" }, number(scoreOf(entry, ids))),
      html("span", { class: "ratio" }, compares ? times(ratios[i]) : percent(roofShare(entry, ids))))));
}

function leftOutList(view) {
  const limit = 300;
  const reasons = view.entries.map((entry) => new Map(entry.rows
    .filter((row) => row.threads === entry.threads && row.cache === view.choice.cache && !isTimed(row))
    .map((row) => [row.problem, `${row.status}: ${row.note}`])));
  const rows = view.leftOut.slice(0, limit).map((id) => html("tr", {},
    html("td", { class: "id" }, id),
    html("td", {}, view.entries.map((entry, i) => !entry.timed.has(id) &&
      html("div", {}, `${entry.name}: ${reasons[i].get(id) ?? "not run"}`)))));
  return html("details", { id: "left-out" },
    html("summary", {}, `${counted(view.leftOut.length, "problem")} left out of the scores, since not all timed them`),
    table([html("th", {}, "Problem"), html("th", {}, "Missing from")], rows),
    view.leftOut.length > limit && muted(`These are the first ${limit}. The table of rows has the rest.`));
}

function scoreTable(view) {
  const columns = 2 + view.entries.length;
  const real = view.entries.length > 1 ? contested(view) : view.common;
  const levels = groupBy(view.common, (id) => view.baseline.timed.get(id).level);
  const levelTitle = distinct(view.entries.map((entry) => entry.machine)).length > 1
    ? `By where the data fits on ${view.baseline.machine.name}` : "By where the data fits";
  return table(
    [html("th"), html("th", { class: "number" }, "Problems"),
      view.entries.map((entry) => html("th", { class: "number" }, swatch(entry), " ", entry.name))],
    [scoreRow(view, "Overall", view.common),
      real.length > 0 && real.length < view.common.length &&
        scoreRow(view, "Contested: two or more have tuned code", real),
      groupRow("By family", columns),
      [...familiesOf(view)].map(([family, ids]) => scoreRow(view, family, ids)),
      LEVELS.some((level) => levels.has(level)) && groupRow(levelTitle, columns),
      LEVELS.filter((level) => levels.has(level)).map((level) => scoreRow(view, level, levels.get(level)))]);
}

function scoresSection(view) {
  if (view.entries.length === 0) return [];
  const beside = view.entries.length > 1 ? `the speed against ${view.baseline.name}` : "the share of the roof";
  return [
    html("h2", {}, "Scores"),
    muted(`GB/s, as a geometric mean; higher is better. Beside each is ${beside}.`),
    view.common.length > 0 && scoreTable(view),
    view.leftOut.length > 0 && leftOutList(view),
  ];
}
