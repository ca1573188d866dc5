/** A path opens in the treemap if it is there, and is plain text if not.
 * @param {string} path @param {string} [label] @returns {Node} */
function pathLink(path, label = path) {
  const parts = label.split(/(?<=\/)/).flatMap((part) => [part, el("wbr", "")]);
  return entries.has(path) ? button(() => reveal(path), ...parts) : el("span", "", ...parts);
}

/** @param {Entry} entry */
function drawDetail(entry) {
  const decisions = data.decisions.filter((d) => d.files.some((path) => path === entry.path || path.startsWith(entry.path + "/")));
  const panel = byId("detail");
  panel.replaceChildren(el("h2", "", entry.parent ? entry.path : data.name));
  fill(panel, {}, entry.file ? fileDetail(entry.file, decisions) : folderDetail(entry, decisions));
  panel.scrollTop = 0;
}

/** @param {Decision[]} decisions @returns {Child[]} */
function decisionDetail(decisions) {
  if (decisions.length === 0) return [];
  return [el("h3", "", "Decisions"), list(decisions, 6, (d) => el("span", "", freshnessBadge(d), button(() => revealDecision(d), d.title)))];
}

/** @param {Entry} folder @param {Decision[]} decisions @returns {Child[]} */
function folderDetail(folder, decisions) {
  const files = filesOf(folder).sort((a, b) => b.risk - a.risk);
  const from = folder.parent ? folder.path.length + 1 : 0;
  const rows = files.slice(0, 12).map((file) => [pathLink(file.path, file.path.slice(from)), file.risk.toFixed(1)]);
  return [
    el("p", "quiet", `${count(files.length, "file")}, ${count(folder.lines, "line")} of code`),
    ...decisionDetail(decisions),
    rows.length > 0 && el("h3", "", "Riskiest files"),
    rows.length > 0 && table(["File", "Risk of 10"], rows),
  ];
}

/** @param {SourceFile} file @param {Decision[]} decisions @returns {Child[]} */
function fileDetail(file, decisions) {
  const covered = file.coverage !== null;
  const rows = [...(file.functions ?? [])].sort((a, b) => b[3] - a[3] || b[2] - a[2]).map(([name, line, cyclomatic, cognitive, tooComplex, coverage]) => [
    el("span", tooComplex ? "bad" : "", tooComplex ? "▲ " : "", el("code", "", name), el("span", "quiet", ` :${line}`)),
    `${cyclomatic}`,
    `${cognitive}`,
    ...(covered ? [coverage === null ? "" : `${Math.round(coverage)}%`] : []),
  ]);
  const users = (file.users ?? []).map((place) => data.files[place].path);
  return [
    el("p", "quiet", `${count(file.lines, "line")}, risk ${file.risk.toFixed(1)} of 10, ${count(file.changes, "change")} in a year`, covered && `, ${file.coverage}% covered`),
    ...(file.risks ?? []).map((risk) => el("p", "bad", "▲ " + risk)),
    ...decisionDetail(decisions),
    el("h3", "", "Dependents"),
    users.length > 0 ? list(users, 5, (path) => pathLink(path)) : el("p", "quiet", "No source file uses it."),
    el("h3", "", "Functions"),
    rows.length > 0 ? table(["Name", "Cyclo.", "Cogn.", ...(covered ? ["Covered"] : [])], rows) : el("p", "quiet", "None to show."),
  ];
}
