// What a reader must know before trusting a comparison.

const MAX_SLOW_NODES_NAMED = 8;

// Settings that move a result, so that machines should agree on them.
const SETTINGS_TO_MATCH = [
  ["machine", "governor"], ["machine", "turbo"], ["machine", "smt"],
  ["build", "compiler"], ["build", "build_type"],
  ["method", "pin"], ["method", "numa"], ["method", "huge_pages"],
];

function fileWarnings(model) {
  const named = (test, text) => {
    const files = model.files.filter(test).map((file) => baseName(file.path));
    return files.length > 0 && `${someOf(files)}: ${text}`;
  };
  return [
    named((file) => file.unfinished, "the run did not finish, so rows are missing."),
    named((file) => file.rows.length === 0, "no rows."),
    named((file) => !file.meta, "no .meta.yaml stands beside the CSV, so its ceilings and settings are unknown."),
  ];
}

// Those that each run recorded of itself. Like nodes differ only in their figures, and share a line.
function recordedWarnings(machine) {
  const all = machine.files.flatMap((file) =>
    listOf(file.meta?.warnings).map((text) => ({ text: String(text), host: file.rows[0].host })));
  return [...groupBy(all, (each) => each.text.replace(/[\d.]+/g, "")).values()].map((same) => {
    const hosts = distinct(same.map((each) => each.host));
    return `${machine.hosts.length > 1 ? someOf(hosts) : machine.name}: ${same[0].text}`;
  });
}

function mismatchWarnings(model) {
  const backends = distinct(model.contenders.map((each) => each.backend));
  const settings = [...SETTINGS_TO_MATCH, ...backends.map((backend) => ["backends", backend])];
  const differences = settings.map(([group, key]) => {
    const known = model.machines.flatMap((machine) =>
      distinct(machine.metas.map((meta) => meta[group]?.[key])).map((value) => ({ machine, value })))
      .filter(({ value }) => typeof value === "string" && value !== "unknown");
    const what = group === "backends" ? `the version of ${key}` : key.replaceAll("_", " ");
    return distinct(known.map(({ value }) => value)).length > 1 &&
      `The runs differ in ${what}: ${someOf(known.map(({ machine, value }) => `${machine.name} has “${value}”`))}.`;
  });
  const versions = distinct(model.machines.map((machine) => machine.version)).filter(Boolean);
  return [versions.length > 1 && `The runs used different versions of ridgebench: ${someOf(versions)}.`, ...differences];
}

function wrongResultWarnings(model) {
  return [...groupBy(model.rows.filter(isWrong), (row) => row.contender)].map(([contender, rows]) =>
    `${contender.name}: ${counted(rows.length, "row")} gave a wrong result or crashed, such as ${rows[0].problem}.`);
}

function slowNodeWarnings(model) {
  const slow = model.nodes.filter((node) => node.slow).sort((a, b) => worstSpeed(a) - worstSpeed(b));
  const rest = slow.slice(MAX_SLOW_NODES_NAMED).map((node) => node.host);
  return [...slow.slice(0, MAX_SLOW_NODES_NAMED).map((node) => `Slow node: ${describeNode(node)}`),
    rest.length > 0 && `Also slow: ${rest.join(", ")}.`];
}

function warningsSection(model) {
  const warnings = [...wrongResultWarnings(model), ...slowNodeWarnings(model), ...fileWarnings(model),
    ...model.machines.flatMap(recordedWarnings), ...mismatchWarnings(model)].filter(Boolean);
  if (warnings.length === 0) return [];
  return [html("h2", {}, "Read with care"), html("ul", {}, warnings.map((text) => html("li", {}, text)))];
}
