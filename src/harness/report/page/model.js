// The embedded results as machines, contenders and rows.
//
// A machine is the files that describe one thing: a run, its shards, or a folder of like nodes.
// A contender is one backend on one machine, and on one ISA if it ran on several.

const MAX_SEPARATE_FILES = 8;

const baseName = (path) => path.replace(/\/+$/, "").replace(/^.*\//, "").replace(/\.csv$/i, "");
const isTimed = (row) => (row.status === "pass" || row.status === "relaxed") && row.median_us > 0;
const isWrong = (row) => row.status === "fail" || row.status === "crash";
const listOf = (value) => (Array.isArray(value) ? value : []);

function readRows(file, columns) {
  const blank = Object.fromEntries([...columns, "family", "contender"].map((name) => [name, null]));
  let above = blank;
  return file.rows.map((cells) => {
    const row = { ...blank };
    cells.forEach((cell, i) => (row[columns[i]] = cell === true ? above[columns[i]] : cell));
    row.family = row.name.indexOf("/") > 0 ? row.name.split("/")[0] : row.op || "other";
    row.threads ??= 1;
    row.cache ||= "warm";
    return (above = row);
  });
}

// Files that were named one by one stay apart if they time the same thing, to be compared.
function groupFiles(files) {
  const pooled = files.filter((file) => !file.folder).length > MAX_SEPARATE_FILES;
  const machines = [];
  for (const file of files) {
    const { cpu, version } = file.rows[0];
    const work = file.folder || pooled ? [] : file.rows.map((row) =>
      [row.problem, row.backend, row.threads, row.cache].join("\n"));
    let machine = machines.find((other) =>
      other.folder === file.folder && other.cpu === cpu && other.version === version &&
      !work.some((key) => other.work.has(key)));
    if (!machine) {
      machine = { folder: file.folder, cpu, version, files: [], work: new Set() };
      machines.push(machine);
    }
    machine.files.push(file);
    work.forEach((key) => machine.work.add(key));
  }
  return machines;
}

// By the first kind of name that tells them all apart.
function nameMachines(machines) {
  const origin = (machine) => machine.folder || machine.files[0].path;
  const kinds = [
    (machine) => (machine.hosts.length === 1 ? machine.hosts[0] : baseName(machine.folder)),
    (machine) => baseName(origin(machine)),
    (machine) => machine.cpu,
    origin,
    (machine, index) => `${baseName(origin(machine))} (${index + 1})`,
  ];
  const names = kinds.map((kind) => machines.map(kind))
    .find((each) => each.every(Boolean) && distinct(each).length === machines.length);
  machines.forEach((machine, index) => (machine.name = names[index]));
}

// A peer names the ISA of each kernel, which does not make it several contenders.
function ranOnSeveralIsas(rows) {
  const named = rows.filter((row) => row.isa && !(row.variant > 0));
  const groups = groupBy(named, (row) => [row.problem, row.name, row.host, row.threads, row.cache].join("\n"));
  return [...groups.values()].some((group) => group.some((row) => row.isa !== group[0].isa));
}

function findContenders(machines) {
  const contenders = [];
  for (const machine of machines) {
    for (const [backend, rows] of groupBy(machine.rows, (row) => row.backend)) {
      const byIsa = ranOnSeveralIsas(rows);
      for (const [isa, own] of groupBy(rows, (row) => (byIsa ? row.isa : ""))) {
        const contender = { machine, backend, isa, rows: own, index: contenders.length };
        own.forEach((row) => (row.contender = contender));
        contenders.push(contender);
      }
    }
  }
  const severalBackends = distinct(contenders.map((each) => each.backend)).length > 1;
  for (const each of contenders) {
    const saysBackend = severalBackends || machines.length === 1;
    each.name = [machines.length > 1 && each.machine.name, saysBackend && each.backend, each.isa]
      .filter(Boolean).join(" · ") || each.machine.name;
  }
  return contenders;
}

function buildModel(data) {
  for (const file of data.files) file.rows = readRows(file, data.columns);
  const machines = groupFiles(data.files.filter((file) => file.rows.length > 0));
  for (const machine of machines) {
    machine.rows = machine.files.flatMap((file) => file.rows);
    machine.hosts = distinct(machine.rows.map((row) => row.host));
    machine.metas = machine.files.map((file) => file.meta).filter(Boolean);
    machine.threadCounts = distinct(machine.rows.filter(isTimed).map((row) => row.threads)).sort(ascending);
  }
  nameMachines(machines);
  const contenders = findContenders(machines).filter((each) => each.rows.some(isTimed));
  return { ...data, machines, contenders, rows: machines.flatMap((machine) => machine.rows) };
}

// Bandwidth in GB/s for each level, and Gop/s for each type, on that many threads. A machine of
// several nodes has the median of theirs.
function ceilingsOf(machine, threads) {
  const records = machine.metas.flatMap((meta) => listOf(meta.ceilings))
    .filter((record) => Number(record.threads) === threads);
  const median = (values) => values.sort(ascending)[values.length >> 1];
  const best = (values) => largest(values.map(Number).filter((value) => value > 0));
  const entries = records.flatMap((record) => listOf(record.bandwidth));
  // A cold row's stream loop measures memory too, and a shared machine's may have been faster then.
  const cold = machine.rows.filter((row) => row.cache === "cold" && row.threads === threads && row.stream_us > 0);
  const streamed = median([...groupBy(cold, (row) => row.host).values()]
    .map((rows) => best(rows.map((row) => row.bytes / row.stream_us / 1000))));
  const levels = [...groupBy(entries, (entry) => entry.level)].map(([level, same]) => ({
    level,
    bytes: Number(same[0].bytes),
    gbps: best([median(same.map((entry) => best([entry.read, entry.write, entry.copy, entry.add]))),
      level === "DRAM" ? streamed : 0]),
  }));
  const peakOf = (type) =>
    median(records.map((record) => best(listOf(record.peaks).map((peak) => peak[type]))));
  return { levels: levels.filter((each) => each.gbps > 0), peakOf };
}
