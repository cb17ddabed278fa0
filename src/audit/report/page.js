// The table of filers. Only one page of rows exists at a time, and filings' text is only ever set as text.
"use strict";

const PAGE_SIZE = 20;
const [NAME, CIK, FILINGS, OVERALL] = [0, 1, 2, 3];
const EDGAR = "https://www.sec.gov/";
const byId = (id) => document.getElementById(id);
const headers = [...byId("table").tHead.rows[0].cells];
const compareNames = new Intl.Collator("en").compare;
const number = new Intl.NumberFormat("en").format;

const filers = JSON.parse(byId("data").textContent).map(([name, cik, filings, counts, mismatches, examples]) => {
  const rates = [];
  for (let at = 0; at < counts.length; at += 2) rates.push(counts[at + 1] ? counts[at] / counts[at + 1] : null);
  const known = rates.filter((rate) => rate !== null);
  const overall = known.length ? known.reduce((sum, rate) => sum + rate) / known.length : null;
  const words = `${name} ${String(cik ?? "").padStart(10, "0")}`.toLowerCase();
  return { values: [name, cik, filings, overall, ...rates, mismatches], cik, counts, mismatches, examples, words };
});
let shown = filers;
let page = 0;

function element(name, className, ...children) {
  const made = document.createElement(name);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function link(text, path) {
  return Object.assign(element("a", "", text), { href: EDGAR + path, target: "_blank", rel: "noreferrer" });
}

function rateCell(rate, title) {
  if (rate === null) return element("td", "absent", "–");
  // Rounded down, so that only a perfect rate reads 100%.
  const text = rate === 1 ? "100%" : `${(Math.floor(rate * 1000 + 1e-9) / 10).toFixed(1)}%`;
  return Object.assign(element("td", rate < 0.8 ? "poor" : rate < 0.95 ? "weak" : "", text), { title });
}

function filerRow(filer) {
  const [name, cik, filings, overall, ...rates] = filer.values.slice(0, -1);
  const button = element("button", "", name);
  const counted = (at) => `${number(filer.counts[2 * at])} of ${number(filer.counts[2 * at + 1])}`;
  const row = element(
    "tr", "filer",
    element("td", "text wraps", button),
    element("td", "absent", cik ?? "–"),
    element("td", "", number(filings)),
    rateCell(overall, "The mean of its rates"),
    ...rates.map((rate, at) => rateCell(rate, counted(at))),
    element("td", "", number(filer.mismatches)),
  );
  button.ariaExpanded = "false";
  row.onclick = () => {
    const opens = button.ariaExpanded === "false";
    button.ariaExpanded = String(opens);
    if (opens) row.after(details(filer));
    else row.nextSibling.remove();
  };
  return row;
}

function exampleRow(cik, [, measure, accession, subject, expected, actual, place]) {
  const isOnEdgar = cik !== null && /^\d{10}-\d\d-\d{6}$/.test(accession);
  const index = `Archives/edgar/data/${cik}/${accession.replaceAll("-", "")}/${accession}-index.htm`;
  const bytes = place ? `document ${place[0]}, bytes ${place[1]}–${place[2]}` : "";
  const value = (text) => element("td", text === null ? "text absent" : "text wraps", text ?? "nothing");
  return element(
    "tr", "",
    element("td", "text wraps", subject, element("br"), element("code", "", measure)),
    value(expected),
    value(actual),
    element("td", "text", isOnEdgar ? link(accession, index) : accession, element("br"), element("code", "", bytes)),
  );
}

function details({ cik, mismatches, examples }) {
  const part = examples.length < mismatches ? `${examples.length} of ` : "";
  const cell = element("td", "", `${part}${number(mismatches)} mismatch${mismatches === 1 ? "" : "es"}. `);
  if (cik !== null) cell.append(link("The filer on EDGAR", `edgar/browse/?CIK=${cik}`));
  if (examples.length) {
    const names = ["What", "Expected", "Extracted", "Filing"].map((name) => element("th", "text", name));
    const ordered = [...examples].sort((a, b) => compareNames(a[2] + a[1], b[2] + b[1]));
    cell.append(element("table", "plain", element("tr", "", ...names), ...ordered.map((it) => exampleRow(cik, it))));
  }
  cell.colSpan = headers.length;
  return element("tr", "details", cell);
}

function turnTo(next) {
  page = next;
  const [start, end] = [page * PAGE_SIZE, Math.min((page + 1) * PAGE_SIZE, shown.length)];
  byId("table").tBodies[0].replaceChildren(...shown.slice(start, end).map(filerRow));
  const position = `${number(start + 1)}–${number(end)} of ${number(shown.length)}`;
  byId("position").textContent = shown.length ? position : "No filer matches";
  byId("previous").disabled = page === 0;
  byId("next").disabled = end >= shown.length;
}

function search() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  shown = filers.filter((filer) => words.every((word) => filer.words.includes(word)));
  turnTo(0);
}

// A first click puts the worst on top: the lowest rates and the highest counts. Missing values always come last.
function sortBy(column) {
  const isCount = column === FILINGS || column === headers.length - 1;
  const before = headers[column].ariaSort;
  const sign = (before ? before === "ascending" : isCount) ? -1 : 1;
  headers.forEach((header) => header.removeAttribute("aria-sort"));
  headers[column].ariaSort = sign === 1 ? "ascending" : "descending";
  const compare = column === NAME ? compareNames : (a, b) => a - b;
  filers.sort((first, second) => {
    const [a, b] = [first.values[column], second.values[column]];
    return (a === null) - (b === null) || sign * compare(a, b) || first.values[CIK] - second.values[CIK];
  });
  search();
}

headers.forEach((header, column) => (header.onclick = () => sortBy(column)));
byId("search").oninput = search;
byId("previous").onclick = () => turnTo(page - 1);
byId("next").onclick = () => turnTo(page + 1);
sortBy(OVERALL);
