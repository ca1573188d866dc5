/** @param {SourceFile} file @returns {string} */
function risk(file) {
  return file.risk.toFixed(1);
}

/** @param {string} path @param {string} folder @returns {boolean} */
function isUnder(path, folder) {
  return folder === "." || path === folder || path.startsWith(folder + "/");
}

/** @returns {Child[]} */
function detail() {
  const entry = chosen();
  const title = el("h2", entry.file ? "chosen-title" : "", entry.parent ? entry.path : data.name);
  return [title, ...(entry.file ? fileDetail(entry.file) : folderDetail(entry))];
}

/** Those that cite something in a path, or a folder above it. @param {string} path @returns {Child[]} */
function decisionsOn(path) {
  /** @param {Decision} d */
  const citations = (d) => d.cites.filter((cited) => isUnder(cited.path, path) || isUnder(path, cited.path));
  return group("Decisions", data.decisions.filter((d) => citations(d).length > 0), 6, (d) =>
    el("div", "", decisionLink(d.id), " ", d.status !== "active" && freshnessBadge(d.status),
      ...citations(d).slice(0, 4).map(citation)));
}

/** @param {Entry} folder @returns {Child[]} */
function folderDetail(folder) {
  const files = filesOf(folder).sort((a, b) => b.risk - a.risk);
  const from = folder.parent ? folder.path.length + 1 : 0;
  const rows = files.slice(0, 12).map((file) => row(false, pathLink(file.path, 0, file.path.slice(from)), risk(file)));
  return [
    el("p", "quiet", `${count(files.length, "file")}, ${count(folder.lines, "line")} of code`),
    rows.length > 0 && el("h3", "", "Riskiest files"),
    rows.length > 0 && table(["File", "Risk of 10"], rows),
    ...decisionsOn(folder.path),
  ];
}

/** @param {SourceFile} file @returns {Child[]} */
function fileDetail(file) {
  const users = edges.filter(({ to }) => to === file);
  const loop = loopThrough(edgesFrom(file));
  const handled = data.routes.filter(({ handler }) => handler.path === file.path);
  const covered = file.coverage !== null && `, ${percent(file.coverage)} covered`;
  return [
    el("p", "quiet", `${count(file.lines, "line")}, estimated risk ${risk(file)} of 10`, covered,
      covered && file.stale && el("span", "bad", " before it changed (stale)")),
    file.reasons && el("p", "", file.reasons.join("; ")),
    ...(file.risks ?? []).map((text) => el("p", "bad", "▲ " + text)),
    loopText(loop),
    ...group("Its broken rules", data.broken.filter(({ path }) => path === file.path), 5, brokenItem),
    ...decisionsOn(file.path),
    ...group("Recent fixes", (file.fixes ?? []).map((place) => data.commits[place]), 5, ({ id, date, subject }) =>
      el("span", "", subject, " ", el("span", "quiet", `${date} `, el("code", "", id)))),
    ...group("Its routes", handled, 5, routeLink),
    ...group("Dependents", users, 5, ({ from, line }) => pathLink(from.path, line)),
    users.length === 0 && el("p", "quiet", "Cairn knows of no source file that uses it."),
    ...functionTable(file),
    ...group("Other symbols", file.symbols ?? [], 8,
      ([name, line, kind]) => el("span", "", el("code", "", name), el("span", "quiet", ` :${line} ${kind}`)),
      ([, line]) => `${line}` === state.line),
  ];
}

/** @param {SourceFile} file @returns {Child[]} */
function functionTable(file) {
  const covered = file.coverage !== null && !file.stale;
  const functions = [...(file.functions ?? [])].sort((a, b) => b[3] - a[3] || b[2] - a[2]);
  const rows = functions.map(([name, line, cyclomatic, cognitive, tooComplex, coverage]) => row(
    `${line}` === state.line,
    el("span", tooComplex ? "bad" : "", tooComplex && "▲ ", el("code", "", name), el("span", "quiet", ` :${line}`)),
    `${cyclomatic}`,
    `${cognitive}`,
    ...(covered ? [coverage === null ? "" : percent(coverage)] : []),
  ));
  const heads = ["Name", "Cyclo.", "Cogn.", ...(covered ? ["Covered"] : [])];
  return rows.length > 0 ? [el("h3", "", "Functions"), table(heads, rows)] : [];
}
