// What has changed since the last release, and making the next.

const CHANGE_WORDS = {
  added: ({ after }) => after && `under ${after}`,
  merged: ({ after }) => `into ${after}`,
  split: ({ after }) => `into ${after}`,
  moved: ({ before, after }) => `from ${before} to ${after}`,
  renamed: ({ before }) => `was ${before}`,
};
for (const list of ["labels", "cross-listings", "related", "matches"]) {
  CHANGE_WORDS[`${list} changed`] = ({ before, after }) => [before && `loses ${before}`, after && `gains ${after}`].filter(Boolean).join(", and ");
}
const releasing = { next: null, changes: element("div", { id: "changes" }), outcome: element("div", { "aria-live": "polite" }) };

function drawChanges({ changes, detailed, base_iri: earlier }) {
  const { version, issued } = content.lastRelease;
  const draw = (change) => element(
    "li", {},
    element("div", {}, link(change.label, "browse", change.id), " ", element(
      "span", { class: "muted" },
      CHANGE_WORDS[change.change]?.(change) ?? [change.before && element("del", {}, change.before), " ", change.after && element("ins", {}, change.after)],
    )),
  );
  const since = version ? `since the release ${version} of ${day(issued)}` : earlier ? "since the last release" : "for the first release";
  return [
    element("p", {}, `${changes.length > 0 ? counted(changes.length, "change") : "No concept has changed"} ${since}.`),
    !detailed && muted("This workspace has no copy of that release, so changes to definitions, notes and links are not listed."),
    [...grouped(changes, (change) => change.change)].map(([kind, own]) => element(
      "details", { open: own.length <= 20 ? "" : null },
      element("summary", {}, capital(kind === "deprecated" ? "withdrawn" : kind), " ", badge(number(own.length))), pagedList("records", own, draw),
    )),
  ];
}

// A field follows the glossary until something is typed into it.
function offerValues(values) {
  for (const input of releasing.form.elements) if (input.name in values) input.defaultValue = values[input.name];
}

function warnOfBase() {
  const [base, { next }] = [releasing.form.elements.base_iri.value.trim(), releasing];
  const earlier = next?.unreleased.base_iri;
  const warning = base === next?.placeholder ? "This base IRI is a placeholder. Give an address of your own before others link to the glossary."
    : earlier && earlier !== next.placeholder && base !== earlier && `This moves every concept's address, which began with ${earlier}.`;
  fill(byId("base-warning"), warning && notice(warning));
}

function makeRelease(event) {
  event.preventDefault();
  const { form, next, outcome } = releasing;
  if (!next || form.ariaBusy) return;
  form.ariaBusy = "true";
  const values = Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, value.trim()]));
  const answer = write("release", { compared: next.state }, values).finally(() => (form.ariaBusy = null));
  fill(outcome, awaited(answer, ({ version, files }) => element(
    "div", { class: "notice done" }, element("strong", {}, `Released ${version}`), files.map((path) => element("p", {}, element("code", {}, path))),
  ), "Checking, writing and signing…"));
}

if (editor) {
  addView("release", {
    title: "Release",
    start() {
      releasing.form = element(
        "form", { onsubmit: makeRelease },
        field("Title", "title", "", { required: "" }),
        field("Description", "description", "", { required: "", lines: 2, onkeydown: null }),
        field("Base IRI", "base_iri", "", { required: "", oninput: warnOfBase, hint: "Each concept's address starts with it." }),
        element("div", { id: "base-warning" }),
        field("Publisher", "publisher"),
        field("Licence", "license", "", { hint: "Best as an address, such as https://creativecommons.org/licenses/by/4.0/" }),
        field("Folder", "folder", "", { required: "", hint: "It gets the glossary as SKOS, the report and a signed manifest." }),
        actions(element("button", { class: "button primary" }, "Make the release")),
        releasing.outcome,
      );
      const column = (heading, body) => element("section", {}, element("h3", {}, heading), body);
      fill(
        this.section, entryHeading("Make a release"), muted("A release is the glossary as you see it here. Its concepts' addresses are kept for ever."),
        element("div", { class: "sides" }, column("What it changes", releasing.changes), column("How it is published", releasing.form)),
      );
    },
    draw() {
      const { state } = content;
      releasing.next = null;
      offerValues(content.scheme);
      fill(releasing.changes, awaited(call("release"), (next) => {
        if (state !== content.state) return null;
        offerValues({ folder: next.folder });
        releasing.next = next;
        warnOfBase();
        return drawChanges(next.unreleased);
      }, "Comparing…"));
    },
  });
}
