// Institutions against fields, as a shaded table.

function startInstitutions() {
  const fields = root.children.filter((field) => field.children.length > 0);
  fill(
    byId("matrix-field"),
    element("option", { value: "" }, "All college fields"),
    fields.map((field) => element("option", { value: field.id }, `Departments of ${field.label}`)),
  );
  byId("matrix-field").onchange = byId("matrix-filter").oninput = drawMatrix;
  drawMatrix();
}

function countByInstitution(fields) {
  const rows = content.institutions.map((name) => ({ name, total: 0, counts: fields.map(() => 0) }));
  fields.forEach((field, column) => eachInBranch(field, (concept) => {
    for (const institution of concept.institutions) {
      rows[institution].counts[column] += 1;
      rows[institution].total += 1;
    }
  }));
  return rows.filter((row) => row.total > 0).sort((one, other) => other.total - one.total);
}

function drawMatrix() {
  const fields = largestFirst(conceptById.get(byId("matrix-field").value) ?? root);
  const rows = countByInstitution(fields);
  const most = rows.reduce((soFar, row) => Math.max(soFar, ...row.counts), 1);
  const heading = (title) => element("th", { scope: "col" }, title);
  const cell = (name, count, field) => {
    const heat = Math.sqrt(count / most);
    // The shades skip the middle range, on which neither dark nor light figures can be read.
    const style = { "--heat": percent(heat > 0.6 ? 0.5 + heat / 2 : heat * 0.7) };
    const title = `${name}, ${field.label}: ${counted(count, "concept")}`;
    return element("td", { class: heat > 0.6 ? "hot" : null, style, title }, count > 0 && number(count));
  };
  const drawLine = ({ name, counts }) => element(
    "tr", {},
    element("th", { scope: "row", title: name }, name),
    counts.map((count, column) => cell(name, count, fields[column])),
  );
  const sought = fold(byId("matrix-filter").value.trim());
  fill(byId("matrix").tHead, element("tr", {}, heading("Institution"), fields.map(conceptLink).map(heading)));
  const shown = rows.filter((row) => fold(row.name).includes(sought));
  fillInPages(byId("matrix").tBodies[0], byId("matrix-more"), shown, drawLine);
}
