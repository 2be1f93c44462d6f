// The cases that await a curator, each with the commands that settle it.

const DOUBT_KINDS = {
  field: { name: "Is it a field?", answers: (id) => ({ Yes: `accept ${id}`, No: `reject ${id}` }) },
  parent: { name: "Is the parent right?", answers: (id) => ({ Yes: `accept ${id}`, No: `move ${id} PARENT` }) },
  merge: { name: "Are they the same?", answers: (id, other) => ({ Yes: `merge ${id} ${other}`, No: `split ${id} ${other}` }) },
  sense: { name: "Do the senses differ?", answers: (id, other) => ({ Yes: `accept ${id}`, No: `merge ${id} ${other}` }) },
};

function startReview() {
  const ofKind = (kind) => content.doubts.filter((doubt) => !kind || doubt.kind === kind);
  const option = (kind, name) => ofKind(kind).length > 0
    && element("option", { value: kind }, `${name} (${number(ofKind(kind).length)})`);
  const menu = byId("review-kind");
  fill(menu, option("", "All questions"), Object.entries(DOUBT_KINDS).map(([kind, { name }]) => option(kind, name)));
  menu.onchange = () => fillInPages(byId("doubts"), byId("review-more"), ofKind(menu.value), drawDoubt);
  menu.onchange();
  menu.hidden = content.doubts.length === 0;
  if (menu.hidden) byId("review-note").textContent = "Nothing awaits review.";
}

function drawDoubt(doubt) {
  const concept = conceptById.get(doubt.id);
  const answers = Object.entries(DOUBT_KINDS[doubt.kind].answers(doubt.id, doubt.other_id));
  const answer = ([word, command]) => element("span", {}, `${word}: `, element("code", {}, `graphsvc decide ${command}`));
  return element(
    "li", {},
    element("strong", {}, concept ? conceptLink(concept) : doubt.label), " ",
    badge(`${percent(doubt.confidence)} confidence`), " ",
    !concept && badge("not in the glossary"),
    element("p", {}, doubt.question),
    doubt.quote && element("figure", {}, element("blockquote", {}, doubt.quote)),
    element("p", { class: "commands" }, answers.map(answer)),
  );
}
