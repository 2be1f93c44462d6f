// The cases that await a curator. The answers are those of `answer_doubt` in review.py.

const DOUBT_KINDS = {
  field: { name: "Is it a field?", yes: ["accept", "publish it"], no: ["reject", "reject it"], elsewhere: true },
  parent: { name: "Is the parent right?", yes: ["accept", "it stays"], no: ["move", "move it…"] },
  merge: { name: "Are they the same?", yes: ["merge", "merge them"], no: ["distinguish", "keep both"] },
  sense: { name: "Do the senses differ?", yes: ["accept", "keep both"], no: ["merge", "merge them"] },
};
const queue = { cases: [], at: 0, only: undefined, answering: new Set() };
const caseKey = (doubt) => doubt && [doubt.kind, doubt.id, doubt.other_id].join("-");

addView("review", {
  title: "Review",
  start() {
    byId("review-kind").onchange = byId("review-search").oninput = () => {
      [queue.cases, queue.at] = [[], 0];
      go(["review"], { passing: true });
    };
    byId("review-search").onkeydown = (event) => ["ArrowDown", "Enter"].includes(event.key) && (event.preventDefault(), turnTo(0));
    byId("review-note").append(editor
      ? "Each answer is saved at once, and can be undone. Y and N answer the marked case, and the arrow keys go to another."
      : "This page cannot change the glossary, so each answer gives a command. To answer with a click, run graphsvc serve.");
  },
  draw(only) {
    const [menu, kinds] = [byId("review-kind"), grouped(content.doubts, (doubt) => doubt.kind)];
    const kind = kinds.has(menu.value) ? menu.value : "";
    const options = [...kinds].map(([each, own]) => option(each, `${DOUBT_KINDS[each].name} (${number(own.length)})`));
    fill(menu, option("", `All questions (${number(content.doubts.length)})`), options).value = kind;
    const sought = wordsOf(byId("review-search").value);
    const isSought = (doubt) => {
      const own = wordsOf(`${doubt.label} ${doubt.other_label} ${pathOf(concepts.get(doubt.id) ?? root)}`);
      return sought.every((word) => own.some((other) => other.startsWith(word)));
    };
    const marked = caseKey(queue.cases[queue.at]);
    const before = new Set(queue.cases.map(caseKey));
    queue.cases = only ? doubting().get(only) ?? [] : (kinds.get(kind) ?? content.doubts).filter((doubt) => sought.length === 0 || isSought(doubt));
    // An undone answer's case is marked again. Else the mark stays, or passes to the next case.
    const back = queue.undoing && queue.cases.findIndex((doubt) => !before.has(caseKey(doubt)));
    const stays = queue.cases.findIndex((doubt) => caseKey(doubt) === marked);
    queue.at = only !== queue.only ? 0 : [back, stays, Math.min(queue.at, queue.cases.length - 1), 0].find((place) => Number.isInteger(place) && place >= 0);
    queue.only = only;
    const shown = Math.max(PAGE, queue.at + 10);
    const nothing = content.doubts.length === 0 ? "Nothing awaits review." : only ? "This one is settled." : "No case matches.";
    fill(
      byId("review-end"), inPages(byId("doubts"), queue.cases, drawDoubt, shown), queue.cases.length === 0 && muted(nothing),
      only && element("p", {}, link("Show all cases", "review")),
    );
  },
  onKey(key, event) {
    const step = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 }[key];
    if (step) return turnTo(queue.at + step);
    const answer = /^[a-z]$/.test(key) && byId("doubts").children[queue.at]?.querySelector(`[aria-keyshortcuts="${key}"]`);
    if (answer && !event.repeat) answer.click();
    return answer;
  },
});

function turnTo(place) {
  if (place >= byId("doubts").childElementCount) byId("review-end").querySelector(".more").click();
  byId("doubts").children[place]?.focus();
  return true;
}

function markCase(place) {
  for (const [each, marked] of [[queue.at, false], [place, true]]) byId("doubts").children[each]?.toggleAttribute("data-arrival", marked);
  queue.at = place;
}

function drawDoubt(doubt, place) {
  const { yes, no, elsewhere } = DOUBT_KINDS[doubt.kind];
  const term = concepts.get(doubt.id) ?? withheld.get(doubt.id) ?? doubt;
  const other = ["merge", "sense"].includes(doubt.kind) && concepts.get(doubt.other_id);
  const answer = (word, key, [action, effect]) => {
    const asked = { action, name: doubt.id, other: ["merge", "distinguish"].includes(action) ? doubt.other_id : "" };
    if (!editor && action !== "move") return element("p", { class: "offered" }, `${word}, ${effect}: `, commandFor(asked));
    const onclick = async () => {
      if (queue.answering.has(caseKey(doubt))) return;  // A second press on the same case.
      markCase(place);
      if (action === "move") return askForParent(term);
      queue.answering.add(caseKey(doubt));
      await editor.decideNow([asked]);
      queue.answering.delete(caseKey(doubt));
      if (shownView === views.get("review") && !byId("dialog").open) turnTo(queue.at);
    };
    return button([element("b", {}, word), `, ${effect}`], onclick, { "aria-keyshortcuts": key });
  };
  const where = (concept) => element(
    "p", { class: "path" }, joined([...ancestors(concept).map((above) => above.label), conceptLink(concept)], " › "),
    other && concept.definition && element("small", {}, concept.definition),
  );
  const [, text, page] = doubt.quote.match(/^(.*) \((\S+)\)$/s) ?? [null, doubt.quote, ""];
  return element(
    "li", { class: "case", tabindex: -1, "data-arrival": place === queue.at ? "" : null, onfocus: () => markCase(place) },
    element("h3", {}, doubt.question.replace(/(^|\s)'(.+?)'(?=[\s?.]|$)/g, "$1“$2”")),
    [concepts.get(doubt.id), other].filter(Boolean).map(where),
    text && quotation(text, addressLink(page)),
    actions(
      answer("Yes", "y", yes),
      elsewhere && answer("Yes", "m", ["move", "but elsewhere…"]),
      answer("No", "n", no),
      doubt.kind !== "field" && editor && answer("Not a field", "x", ["reject", "reject it"]),
    ),
  );
}
