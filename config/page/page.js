// Draws the report from its JSON. Names come from jars, so they only ever become text nodes.
"use strict";

const report = JSON.parse(document.getElementById("data").textContent);
const PAGE_SIZE = 100;
const ROW_HEIGHT = 26; // that of .jar
const ARC_WIDTH = 120;
const GROUPS = ["error", "warning", "note", "accepted"];
const GRADES = { error: "different API", warning: "same API, other code", note: "resources", plain: "identical" };

const byId = (id) => document.getElementById(id);
const baseName = (path) => path.replace(/\/+$/, "").split("/").pop() || path;
const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : noun.endsWith("s") ? "es" : "s"}`;

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) element.append(child);
  return element;
}

function drawn(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function fill(id, children) {
  const fragment = document.createDocumentFragment();
  for (const child of children) fragment.append(child);
  byId(id).replaceChildren(fragment);
}

const jars = report.class_path.map((entry, index) => ({ ...entry, index, name: baseName(entry.path), tone: "plain" }));
// A finding names a jar by its path or by its file name alone.
const jarsByName = new Map([...jars.map((jar) => [jar.name, jar]).reverse(), ...jars.map((jar) => [jar.path, jar])]);
const jarNamed = (name) => jarsByName.get(name) ?? jarsByName.get(baseName(name));

const findings = [...report.findings, ...report.accepted].map((finding) => ({
  ...finding,
  group: "reason" in finding ? "accepted" : finding.severity,
  text: Object.values(finding).flat().join("\n").toLowerCase(),
}));
const state = { groups: new Set(GROUPS), jar: null };

function choose(jar) {
  state.jar = state.jar === jar ? null : jar;
  for (const element of document.querySelectorAll("[data-jar]")) {
    element.classList.toggle("chosen", Number(element.dataset.jar) === state.jar?.index);
  }
  highlightArcs(state.jar);
  showPairs();
  showFindings();
}

function standsFor(jar, element) {
  element.dataset.jar = jar.index;
  element.title = `${jar.index + 1}. ${jar.path}`;
  element.onclick = () => choose(jar);
  return element;
}

// Findings

function jarLink(name) {
  const jar = jarNamed(name);
  return jar ? standsFor(jar, make("button", { className: "link code" }, name)) : make("div", { className: "code" }, name);
}

const withCode = (text) => text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? make("code", {}, part) : part));

function card(finding, open) {
  const list = (tag, lines) => lines.length && make(tag, {}, lines.map((line) => make("li", {}, line)));
  const fields = [
    ["Accepted", finding.reason],
    ["Used by", finding.used_by, "code"],
    ["Reached", list("ol", finding.reached)],
    ["When", finding.when],
    ["Cause", finding.cause],
    ["Also", list("ul", finding.details)],
    ["Files", finding.jars.length && finding.jars.map(jarLink)],
    ["Fix", finding.fix && withCode(finding.fix), "fix"],
  ].filter(([, value]) => value);
  const kind = make("span", { className: "kind" }, `${finding.group}[${finding.kind}]`);
  const rows = fields.flatMap(([label, value, className = ""]) => [make("dt", {}, label), make("dd", { className }, value)]);
  const summary = make("summary", {}, kind, " ", finding.message);
  return make("details", { className: `finding ${finding.group}`, open }, summary, make("dl", {}, rows));
}

function groupChip(group, count) {
  const chip = make("button", { className: `chip ${group}` }, group === "accepted" ? `${count} accepted` : counted(count, group));
  chip.setAttribute("aria-pressed", state.groups.has(group));
  chip.onclick = () => {
    if (!state.groups.delete(group)) state.groups.add(group);
    showFindings();
    document.querySelector(`#filters .${group}`).focus();
  };
  return chip;
}

function showFilters(matching) {
  const present = GROUPS.filter((group) => findings.some((finding) => finding.group === group));
  const chips = present.map((group) => groupChip(group, matching.filter((finding) => finding.group === group).length));
  if (state.jar) {
    const properties = { className: "chip", title: "Show the findings of every jar", onclick: () => choose(state.jar) };
    chips.push(make("button", { ...properties, id: "chosen-jar" }, `only ${state.jar.name} \u00d7`));
  }
  fill("filters", chips);
}

function showFindings(limit = PAGE_SIZE) {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const inJar = (finding) => !state.jar || finding.jars.some((name) => jarNamed(name) === state.jar);
  const matching = findings.filter((finding) => words.every((word) => finding.text.includes(word)) && inJar(finding));
  const shown = matching.filter((finding) => state.groups.has(finding.group));
  const isOpen = (finding, position) => shown.length <= 3 || (finding.group === "error" && position < 10);
  showFilters(matching);
  fill("findings", shown.slice(0, limit).map((finding, position) => card(finding, isOpen(finding, position))));
  byId("matches").textContent = findings.length ? `${shown.length} of ${counted(findings.length, "finding")}` : "Nothing was found.";
  byId("more").hidden = shown.length <= limit;
  byId("more").onclick = () => showFindings(limit + 5 * PAGE_SIZE);
}

// The class path

function jarRow(jar, remark, ...marks) {
  const parts = [make("span", { className: "position" }, `${jar.index + 1}`), ...marks];
  parts.push(make("span", { className: "name code" }, jar.name), make("span", { className: "remark" }, remark));
  return standsFor(jar, make("button", { className: "jar" }, parts));
}

const dot = (tone) => make("span", { className: `dot ${tone}` });

function showJars() {
  for (const finding of findings.filter(({ group }) => group === "error" || group === "warning").reverse()) {
    for (const jar of finding.jars.map(jarNamed)) if (jar) jar.tone = finding.group;
  }
  fill("strip", jars.filter((jar) => jar.kind !== "absent").map((jar) => standsFor(jar, make("span", { className: jar.tone }))));
  byId("strip-caption").textContent = "The class path in search order, each jar coloured by its worst finding.";
  const readable = (jar) => jar.kind === "jar" || jar.kind === "directory";
  const rows = jars.map((jar) => jarRow(jar, readable(jar) ? counted(jar.classes, "class") : jar.kind, dot(jar.tone)));
  fill("jars", rows);
  byId("jar-search").oninput = ({ target }) => {
    for (const jar of jars) rows[jar.index].hidden = !jar.path.toLowerCase().includes(target.value.trim().toLowerCase());
  };
}

// Which hide which: an arc from each winner down to the jar that it hides

const gradeOf = (pair) => (pair.different_api ? "error" : pair.differing ? "warning" : pair.resources ? "note" : "plain");
const sizeOf = (pair) => pair.identical + pair.differing + pair.resources;
const involves = (pair, jar) => pair.winner === jar.index || pair.loser === jar.index;
const arcs = new Map();

function arc(pair, rowOf) {
  const [top, bottom] = [pair.winner, pair.loser].map((index) => (rowOf.get(index) + 0.5) * ROW_HEIGHT);
  const reach = Math.min(ARC_WIDTH * 1.15, 24 * Math.sqrt((bottom - top) / ROW_HEIGHT));
  const [x, tip] = [ARC_WIDTH - 7, ARC_WIDTH + 1];
  const group = drawn("g", { class: gradeOf(pair) });
  const d = `M${tip} ${top}H${x}C${x - reach} ${top} ${x - reach} ${bottom} ${x} ${bottom}`;
  group.append(drawn("path", { class: "arc", d, "stroke-width": 1.25 + Math.log10(sizeOf(pair) + 1) }));
  group.append(drawn("path", { class: "end", d: `M${x} ${bottom - 5}L${tip} ${bottom}L${x} ${bottom + 5}Z` }));
  arcs.set(pair, group);
  return group;
}

function highlightArcs(jar) {
  for (const [pair, group] of arcs) group.classList.toggle("faded", Boolean(jar) && !involves(pair, jar));
}

function showPairs() {
  const describe = (pair) => {
    const amounts = [
      pair.different_api && `${counted(pair.different_api, "class")} with a different API`,
      pair.differing > pair.different_api && `${counted(pair.differing - pair.different_api, "class")} with other code`,
      pair.identical && counted(pair.identical, "identical class"),
      pair.resources && counted(pair.resources, "resource"),
    ];
    return `${jars[pair.winner].name} hides in ${jars[pair.loser].name}: ${amounts.filter(Boolean).join(", ")}`;
  };
  const pairs = report.hidden.filter((pair) => state.jar && involves(pair, state.jar));
  fill("pairs", pairs.map((pair) => make("li", {}, dot(gradeOf(pair)), describe(pair))));
}

function hidingRow(jar) {
  const amount = (side) => report.hidden.reduce((sum, pair) => sum + (pair[side] === jar.index ? sizeOf(pair) : 0), 0);
  const [won, lost] = [amount("winner"), amount("loser")];
  const row = jarRow(jar, [won && `hides ${won}`, lost && `${lost} hidden`].filter(Boolean).join(", "));
  row.onmouseenter = () => highlightArcs(jar);
  row.onmouseleave = () => highlightArcs(state.jar);
  return row;
}

function showHiding() {
  const involved = [...new Set(report.hidden.flatMap((pair) => [pair.winner, pair.loser]))].sort((a, b) => a - b);
  byId("hiding").hidden = byId("legend").hidden = !involved.length;
  byId("hiding-caption").textContent = involved.length
    ? "An arrow points at the jar whose copies lose. Choose a jar for its numbers."
    : "No jar hides anything in another.";
  const rowOf = new Map(involved.map((index, row) => [index, row]));
  const picture = drawn("svg", { width: ARC_WIDTH + 2, height: involved.length * ROW_HEIGHT, "aria-hidden": true });
  for (const grade of Object.keys(GRADES).reverse()) {
    for (const pair of report.hidden) if (gradeOf(pair) === grade) picture.append(arc(pair, rowOf));
  }
  fill("hiding", [...involved.map((index) => hidingRow(jars[index])), picture]);
  fill("legend", Object.entries(GRADES).map(([tone, meaning]) => make("span", {}, dot(tone), meaning)));
}

// The rest

function tableOf({ title, columns, rows }) {
  const classOf = (column) => ({ className: rows.some((row) => typeof row[column] === "number") ? "number" : "" });
  const classes = columns.map(classOf);
  const head = make("tr", {}, columns.map((column, at) => make("th", classes[at], column.replaceAll("_", " "))));
  const lines = rows.map((row) => {
    const cells = columns.map((column, at) => make("td", classes[at], (row[column] ?? "").toLocaleString("en")));
    cells[0].style.paddingLeft = `${12 + 20 * row.depth}px`;
    return make("tr", {}, cells);
  });
  return make("section", {}, make("h2", {}, title), make("div", { className: "panel" }, make("table", {}, head, lines)));
}

function showHeader() {
  const { errors, warnings } = report.summary;
  const parts = [errors ? counted(errors, "error") : "No errors", warnings && counted(warnings, "warning")];
  document.querySelector("header").className = errors ? "error" : warnings ? "warning" : "fine";
  byId("mode").textContent = `jlaunch --${report.mode}`;
  byId("verdict").textContent = parts.filter(Boolean).join(", ");
  byId("subject").textContent = report.subject;
  document.title = `${byId("verdict").textContent}: jlaunch --${report.mode}`;
}

showHeader();
showJars();
showHiding();
showFindings();
byId("search").oninput = () => showFindings();
for (const section of Object.values(report.sections)) if (section.rows.length) byId("first").append(tableOf(section));
for (const element of document.querySelectorAll(".of-class-path")) element.hidden = !jars.length;
