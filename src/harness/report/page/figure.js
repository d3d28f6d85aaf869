// A finished chart on the page: hovering names the nearest point, and a button saves the SVG.

const HOVER_REACH = 14;

function svgText(chart) {
  // XML has no place for these two code points.
  return new XMLSerializer().serializeToString(chart.root).replace(/[\uFFFE\uFFFF]/g, " ");
}

function saveChart(chart) {
  const url = URL.createObjectURL(new Blob([svgText(chart)], { type: "image/svg+xml" }));
  html("a", { href: url, download: `${chart.name}.svg` }).click();
  URL.revokeObjectURL(url);
}

function nearestSpot(chart, event) {
  const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(chart.root.getScreenCTM().inverse());
  let [nearest, least] = [null, HOVER_REACH];
  for (const spot of chart.spots) {
    const distance = Math.hypot(spot.x - at.x, spot.y - at.y);
    if (distance < least) [nearest, least] = [spot, distance];
  }
  return nearest;
}

function showTooltip(spot, event) {
  const tooltip = document.getElementById("tooltip");
  tooltip.hidden = !spot;
  if (!spot) return;
  show("tooltip", spot.describe().filter(Boolean).map((line) => html("div", {}, line)));
  tooltip.style.left = "0";
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const fitsBelow = event.clientY + height + 20 < innerHeight;
  tooltip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - width - 24))}px`;
  tooltip.style.top = `${fitsBelow ? event.clientY + 16 : event.clientY - height - 12}px`;
}

function figure(chart) {
  fill(chart.root, {
    width: CHART_WIDTH, height: chart.bottom, viewBox: `0 0 ${CHART_WIDTH} ${chart.bottom}`,
    pointermove: (event) => showTooltip(nearestSpot(chart, event), event),
    pointerleave: () => showTooltip(null),
  }, []);
  return html("figure", { "data-chart": chart.name }, chart.root,
    html("button", { type: "button", click: () => saveChart(chart) }, "Save SVG"));
}
