// Hosts against their fellows, as the command worked it out.

const MAX_NODE_BARS = 16;

const worstSpeed = (node) => Math.min(node.speed, node.memorySpeed ?? Infinity);

function describeNode(node) {
  const memory = node.memorySpeed === null ? "" : `, and ${percent(node.memorySpeed)} out of DRAM`;
  return `${node.host} runs at ${percent(node.speed)} of its fellows' speed${memory}, ` +
    `over ${counted(node.sharedRows, "row")}.`;
}

function nodesChart(model) {
  const nodes = model.nodes.filter((node) => node.speed !== null).sort((a, b) => worstSpeed(a) - worstSpeed(b));
  if (nodes.length === 0) return null;
  const usual = { name: "in line with its fellows", index: 0 };
  const slow = { name: `slow: over ${number(100 * model.slowTolerance)}% behind`, index: 2, colour: theme.alert };
  const barOf = (node) =>
    ({ series: node.slow ? slow : usual, ratio: worstSpeed(node), describe: () => [describeNode(node), node.cpu] });
  const groups = nodes.slice(0, MAX_NODE_BARS).map((node) =>
    ({ title: node.host + (node.slow ? " (slow)" : ""), bars: [barOf(node)] }));
  const rest = nodes.slice(MAX_NODE_BARS).map(barOf);
  if (rest.length > 0) {
    groups.push({
      title: `${counted(rest.length, "other node")}`,
      bars: [{ series: usual, ratio: geometricMean(rest.map((bar) => bar.ratio)), dots: rest }],
    });
  }
  const chart = startChart("nodes", `${counted(nodes.length, "node")}, slowest first`,
    "Against the median of the hosts with the same CPU: over all rows or over those in DRAM, whichever is worse.",
    [usual, slow]);
  drawBars(chart, groups, "times the median node's speed", 230, percent);
  return chart;
}
