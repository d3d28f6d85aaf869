// The top of the page: which is faster, on what, and why.

// Runs repeat to about this, so a smaller lead is called a tie.
const TIE = 1.03;

function onWhat(view, winner, second) {
  const leads = [...familiesOf(view)].map(([family, ids]) => ({ family, ratio: speedup(winner, second, ids) }))
    .sort((a, b) => b.ratio - a.ratio);
  const wins = view.common.filter((id) => speedup(winner, second, [id]) > 1).length;
  const tally = `${winner.name} is ahead of ${second.name} on ${number(wins)} of ${counted(view.common.length, "problem")}.`;
  if (leads.length < 2) return tally;
  const [best, worst] = [leads[0], leads.at(-1)];
  return `${tally} It does best on ${best.family} (${times(best.ratio)}) and worst on ${worst.family} (${times(worst.ratio)}).`;
}

// A speed-up is the ratio of the roofs, times the ratio of the shares of them that are reached.
function why(view, winner, second) {
  const [share, otherShare] = [winner, second].map((entry) => roofShare(entry, view.common));
  if (!(share > 0 && otherShare > 0)) return null;
  const shares = `its kernels reach ${percent(share)} of the roof, against ${percent(otherShare)}`;
  if (winner.machine === second.machine) return `The machine is the same, but ${shares}.`;
  const roofs = speedup(winner, second, view.common) / (share / otherShare);
  const threads = winner.threads === second.threads ? "" : ` (${winner.threads} threads against ${second.threads})`;
  return `Its roofs on these problems are ${times(roofs)} as high${threads}, and ${shares}.`;
}

function withoutFallbacks(view, winner, second) {
  const ids = contested(view);
  return ids.length > 0 && ids.length < view.common.length &&
    `Leaving out ${counted(view.common.length - ids.length, "problem")} on which no two have tuned code, ` +
    `the figure is ${times(speedup(winner, second, ids))}.`;
}

function verdict(view) {
  if (view.entries.length === 0) return ["No row here has a time."];
  if (view.common.length === 0) return ["These have no timed problem in common, so they cannot be ranked."];
  const [winner, second] = [...view.entries]
    .sort((a, b) => speedup(b, view.baseline, view.common) - speedup(a, view.baseline, view.common));
  if (!second) {
    const share = roofShare(winner, view.common);
    return [`${winner.name} scores ${number(scoreOf(winner, view.common))} GB/s` +
      `${share > 0 ? `, ${percent(share)} of the roof,` : ""} over ${counted(view.common.length, "problem")}.`,
    share > 0 && "A problem's roof is the fastest plain loop over as many bytes, or the arithmetic peak if that binds first."];
  }
  const lead = speedup(winner, second, view.common);
  const next = view.entries.length > 2 ? ", the next fastest" : "";
  return [
    lead < TIE ? `${winner.name} and ${second.name} are level, within ${percent(TIE - 1)}.`
      : `${winner.name} is ${times(lead)} as fast as ${second.name}${next}.`,
    [onWhat(view, winner, second), withoutFallbacks(view, winner, second)].filter(Boolean).join(" "),
    lead >= TIE && why(view, winner, second),
  ];
}

function card(view, entry) {
  const counts = [...groupBy(entry.rows, (row) => row.status)].map(([status, rows]) =>
    html("span", { class: isWrong(rows[0]) && "alert" }, `${number(rows.length)} ${status}`));
  const nodes = entry.machine.hosts.length > 1 ? `${entry.machine.hosts.length} nodes` : "";
  return html("div", { class: "card", style: `border-top-color: ${colourOf(entry)}` },
    html("p", {}, swatch(entry), " ", html("strong", {}, entry.name)),
    html("div", { class: "score" }, number(scoreOf(entry, view.common)), html("small", {}, " GB/s")),
    muted(`${percent(roofShare(entry, view.common))} of the roof · ${counted(entry.threads, "thread")}`),
    muted([entry.machine.cpu, nodes].filter(Boolean).join(" · ")),
    muted("Rows: ", counts.flatMap((count, i) => (i > 0 ? [", ", count] : [count]))));
}

function onNodes(nodes) {
  const compared = nodes.filter((node) => node.speed !== null);
  const slow = compared.filter((node) => node.slow).map((node) => node.host);
  return compared.length > 2 && `Of ${counted(compared.length, "node")}, ` +
    (slow.length > 0 ? `these are slower than their fellows: ${someOf(slow)}.` : "none is slower than its fellows.");
}

function summarySection(model, view) {
  const [headline, ...details] = [...verdict(view), onNodes(model.nodes)];
  return [
    html("p", { class: "verdict" }, headline),
    details.filter(Boolean).map((text) => html("p", {}, text)),
    html("div", { class: "cards" }, view.entries.map((entry) => card(view, entry))),
  ];
}
