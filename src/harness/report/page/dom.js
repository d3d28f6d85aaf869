// Elements, numbers and small statistics. Text only ever enters the page as a text node or an
// attribute's value, so nothing in a result can become markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== null && value !== false) element.setAttribute(name, value);
  }
  for (const child of children.flat(2)) if (child || child === 0) element.append(child);
  return element;
}

const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function show(id, ...children) {
  const element = document.getElementById(id);
  element.replaceChildren();
  fill(element, {}, children);
}

const muted = (...children) => html("p", { class: "muted" }, children);
const numberCell = (...children) => html("td", { class: "number" }, children);
const groupRow = (title, columns) =>
  html("tr", { class: "group" }, html("td", { colspan: columns }, title));
const table = (head, rows) =>
  html("div", { class: "scroll" },
    html("table", {}, html("thead", {}, html("tr", {}, head)), html("tbody", {}, rows)));

const threeDigits = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });
const wholeNumber = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const number = (value) =>
  Number.isFinite(value) ? (value >= 1000 ? wholeNumber : threeDigits).format(value) : "–";
const times = (ratio) => `${ratio >= 10 ? number(ratio) : ratio < 0.1 ? ratio.toPrecision(2) : ratio.toFixed(2)}×`;
const percent = (share) => (Number.isFinite(share) ? `${Math.round(100 * share)}%` : "–");
const counted = (count, noun) => `${wholeNumber.format(count)} ${noun}${count === 1 ? "" : "s"}`;

function byteSize(bytes) {
  if (!Number.isFinite(bytes)) return "–";
  const power = Math.max(0, Math.min(4, Math.floor(Math.log2(bytes) / 10)));
  return `${number(bytes / 1024 ** power)} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

function shortened(text, length) {
  const characters = [...text];
  if (characters.length <= length) return text;
  const half = Math.floor((length - 1) / 2);
  return `${characters.slice(0, half).join("")}…${characters.slice(-half).join("")}`;
}

const someOf = (names, limit = 4) =>
  names.slice(0, limit).join(", ") + (names.length > limit ? ` and ${names.length - limit} more` : "");

const distinct = (values) => [...new Set(values)];
const ascending = (a, b) => a - b;
const smallest = (values) => values.reduce((a, b) => Math.min(a, b), Infinity);
const largest = (values) => values.reduce((a, b) => Math.max(a, b), -Infinity);
const geometricMean = (values) =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
