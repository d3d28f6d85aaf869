// Each machine's record, side by side. It shows whatever keys the .meta.yaml files hold.

const RECORD_GROUPS = { machine: "Machine", build: "Build", backends: "Backends", method: "Method" };

function recordValue(machine, group, key) {
  const values = distinct(machine.metas.map((meta) => meta[group]?.[key]).filter((value) => typeof value === "string"));
  return someOf(values.map((value) => (/_bytes$/.test(key) && value > 0 ? byteSize(Number(value)) : value)), 3);
}

function recordRows(machines) {
  return Object.entries(RECORD_GROUPS).map(([group, title]) => {
    const keys = distinct(machines.flatMap((machine) => machine.metas.flatMap((meta) => Object.keys(meta[group] ?? {}))));
    return [title, keys.map((key) => [key.replace(/_bytes$/, "").replaceAll("_", " "),
      machines.map((machine) => recordValue(machine, group, key))])];
  });
}

function ceilingRows(view, machines) {
  const threads = machines.map((machine) => view.choice.threads || machine.threadCounts.at(-1));
  const ceilings = machines.map((machine, i) => ceilingsOf(machine, threads[i]));
  const withUnit = (value, unit) => (value > 0 ? `${number(value)} ${unit}` : "");
  const rows = [
    ...LEVELS.map((level) => [`${level} bandwidth`,
      ceilings.map((each) => withUnit(each.levels.find((found) => found.level === level)?.gbps, "GB/s"))]),
    ...["f32", "f16", "s8"].map((type) => [`${type} peak`, ceilings.map((each) => withUnit(each.peakOf(type), "Gop/s"))]),
  ].filter(([, values]) => values.some(Boolean));
  return rows.length > 0 ? [["threads", threads.map((count) => number(count))], ...rows] : [];
}

function machinesSection(model, view) {
  const { machines } = model;
  const each = (valueOf) => machines.map((machine) => someOf(distinct(valueOf(machine)).filter(Boolean), 3));
  const run = [
    ["files", each((machine) => machine.files.map((file) => file.path))],
    ["cpu", each((machine) => [machine.cpu])],
    ["ridgebench", each((machine) => [machine.version])],
    ["started", each((machine) => [machine.metas[0]?.started])],
    ["command", each((machine) => [listOf(machine.metas[0]?.command).join(" ")])],
  ];
  const groups = [["Measured ceilings", ceilingRows(view, machines), true], ...recordRows(machines), ["Run", run, true]];
  const rows = groups.filter(([, lines]) => lines.length > 0).flatMap(([title, lines, alwaysDiffers]) => [
    groupRow(title, 1 + machines.length),
    ...lines.map(([key, values]) => html("tr", { class: !alwaysDiffers && distinct(values).length > 1 && "differs" },
      html("td", {}, key), values.map((value) => html("td", {}, value || "–")))),
  ]);
  return [
    html("h2", {}, machines.length > 1 ? "Machines" : "Machine"),
    machines.length > 1 && muted("A shaded line is one on which they differ."),
    table([html("th"), machines.map((machine) => html("th", {}, machine.name))], rows),
  ];
}
