// The glossary goes to a spreadsheet, and its edits come back.

async function downloadSheet() {
  try {
    const href = URL.createObjectURL(await call("sheet"));
    element("a", { href, download: "glossary.csv" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } catch (error) {
    tell(error.message);
  }
}

async function previewSheet(sheet, outcome) {
  const data = await sheet.arrayBuffer();
  const { decisions, notes } = await call("sheet", { name: sheet.name, preview: true, since: content.state }, data);
  if (decisions.length === 0) return notice(`${sheet.name} has no edit that the glossary lacks. `, notes.join(" "));
  const apply = () => fill(outcome, awaited(write("sheet", { name: sheet.name }, data).then(saved), (done) => notice(
    `Applied ${counted(done.length, "decision")} from ${sheet.name}. `, link("History", "history"), " lists them.",
  ), "Applying…"));
  return [
    element("h3", {}, `${sheet.name} would make ${counted(decisions.length, "decision")}`),
    actions(button("Apply them all", apply, { class: "button primary" }), button("Cancel", () => fill(outcome))),
    pagedList("records", [...decisions.map((decision) => decision.text), ...notes], (text) => element("li", {}, inWords(text))),
  ];
}

if (editor) {
  addView("sheet", {
    title: "Spreadsheet",
    start() {
      const outcome = element("div", { id: "sheet-outcome", "aria-live": "polite" });
      const onchange = ({ target }) => {
        const previewed = target.files[0] && previewSheet(target.files[0], outcome).finally(() => (target.value = ""));
        fill(outcome, previewed && awaited(previewed, (drawn) => drawn, "Reading…"));
      };
      const step = (title, ...body) => element("li", {}, element("h3", {}, title), body);
      const rule = (what, how) => fact(how, what);
      fill(this.section, entryHeading("Edit in a spreadsheet"), muted("For many corrections at once. You see what a sheet would change before anything is saved."), element(
        "ol", { class: "steps" },
        step("Get the sheet", actions(button("Download glossary.csv", downloadSheet))),
        step("Edit it, and save it as CSV", element(
          "dl", { class: "lines" },
          rule("To correct", "Change any cell but the last. Put | between the items of a list."),
          rule("To add", "Write a new row, with a label and a parent_label."),
          rule("To take out", "Write yes under remove, or another concept's label under merge_into."),
          rule("To leave alone", "Sort, filter or delete rows as you like. A row that is missing changes nothing."),
        )),
        step("Bring it back", field("The edited sheet", "file", "", { type: "file", accept: ".csv,.tsv,.txt", onchange }), outcome),
      ));
    },
    draw() {},
  });
}
