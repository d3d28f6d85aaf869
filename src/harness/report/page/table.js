// Every row, whatever the controls select, to sort and filter. One page of them exists at a time.

const PAGE_ROWS = 25;

const numeric = (title, key, format = number) =>
  ({ title, isNumeric: true, valueOf: (row) => row[key], cell: (row) => format(row[key] ?? NaN) });

const ROW_COLUMNS = [
  {
    title: "Problem", valueOf: (row) => row.name || row.problem,
    cell: (row) => [row.name, html("div", { class: "id" }, row.problem)],
  },
  {
    title: "Ran on", valueOf: (row) => row.contender.name,
    cell: (row) => [row.contender.name, html("div", { class: "id" },
      [row.contender.machine.hosts.length > 1 && row.host, row.impl, row.cache === "cold" && "cold"]
        .filter(Boolean).join(" · "))],
  },
  numeric("Threads", "threads"),
  {
    title: "Status", valueOf: (row) => row.status,
    cell: (row) => [html("span", { class: isWrong(row) && "alert" }, row.status), html("div", { class: "id" }, row.note)],
  },
  numeric("Size", "bytes", byteSize),
  numeric("µs", "median_us"),
  numeric("GB/s", "gbps"),
  numeric("Roof", "roof_pct", (share) => percent(share / 100)),
];

const searchText = (row) => [row.name, row.problem, row.contender.name, row.host, row.impl, row.isa,
  row.dtype, row.layout, row.status, row.note, row.cache, row.level, `threads=${row.threads}`].join(" ").toLowerCase();

// Empty cells go last either way.
function sortedRows(rows, column, direction) {
  const filled = rows.filter((row) => column.valueOf(row) !== null).map((row) => [column.valueOf(row), row]);
  filled.sort(([a], [b]) => direction * (a < b ? -1 : a > b ? 1 : 0));
  return filled.map(([, row]) => row).concat(rows.filter((row) => column.valueOf(row) === null));
}

function rowsSection(model) {
  const state = { words: [], column: null, direction: 1, page: 0, rows: model.rows };
  const [body, pager] = [html("div"), html("span", { class: "toolbar" })];
  let texts = null;

  function update(change) {
    Object.assign(state, { page: 0 }, change);
    texts ??= model.rows.map(searchText);
    state.rows = model.rows.filter((_, i) => state.words.every((word) => texts[i].includes(word)));
    if (state.column) state.rows = sortedRows(state.rows, state.column, state.direction);
    draw();
  }

  const heading = (column) => html("th", {
    class: column.isNumeric ? "number" : null,
    "aria-sort": state.column === column && (state.direction > 0 ? "ascending" : "descending"),
  }, html("button", {
    type: "button", click: () => update({ column, direction: state.column === column ? -state.direction : 1 }),
  }, column.title));

  const turn = (text, by, isPossible) => html("button", {
    type: "button", disabled: !isPossible, click: () => { state.page += by; draw(); },
  }, text);

  function draw() {
    const first = state.page * PAGE_ROWS;
    const rows = state.rows.slice(first, first + PAGE_ROWS);
    const range = rows.length > 0 ? `${number(first + 1)}–${number(first + rows.length)} of ` : "";
    pager.replaceChildren(html("span", { class: "muted" }, range + counted(state.rows.length, "row")),
      turn("Previous", -1, first > 0), turn("Next", 1, first + PAGE_ROWS < state.rows.length));
    body.replaceChildren(table(ROW_COLUMNS.map(heading), rows.map((row) => html("tr", {},
      ROW_COLUMNS.map((column) => html("td", { class: column.isNumeric ? "number" : null }, column.cell(row)))))));
  }

  draw();
  const search = html("input", {
    type: "search", "aria-label": "Filter the rows", placeholder: "Filter by words, such as: pool s8 threads=2",
    input: () => update({ words: search.value.toLowerCase().split(/\s+/) }),
  });
  return [html("h2", {}, "All rows"), html("div", { class: "toolbar" }, search, pager), body];
}
