// One concept's entry: what it is, where it stands and the evidence for it.

const part = (heading, items, draw = chips) => items.length > 0 && [element("h3", {}, heading), draw(items)];
const linksTo = (ids) => ids.filter((id) => conceptById.has(id)).map((id) => conceptLink(conceptById.get(id)));

function showConcept(concept) {
  const related = concepts.filter((other) => other.related.includes(concept.id)).map((other) => other.id);
  const hosted = concepts.filter((other) => other.crossListed.includes(concept.id));
  const former = content.deprecated.filter((old) => old.successors.includes(concept.id));
  fill(
    byId("concept"),
    element("button", { class: "back more", type: "button", onclick: () => byId("tree").focus() }, "Back to the tree"),
    concept.parent && element("p", { class: "path" }, joined(ancestors(concept).map(conceptLink), " › ")),
    element("h2", { lang: concept.language }, concept.label),
    element("p", { class: "muted" }, `Level ${concept.level}: ${content.levelNames[concept.level]}`),
    conceptNotices(concept),
    conceptFacts(concept),
    part("Definition", concept.definition, () => definition(concept)),
    part("Also called", concept.altLabels),
    part(evidenceHeading(concept), concept.quotes, (quotes) => quotes.map(quotation)),
    part("Institutions", concept.institutions.map((place) => content.institutions[place])),
    part("Narrower", concept.children.map(conceptLink)),
    part("Also listed under", linksTo(concept.crossListed)),
    part("Also listed here", hosted.map(conceptLink)),
    part("Related", linksTo([...new Set([...concept.related, ...related])])),
    part("In other vocabularies", concept.matches.map(match)),
    part("Replaces", former.map((old) => old.label.text)),
    part("Identifier", content.base + encodeURIComponent(concept.id), (iri) => element("code", {}, iri)),
  ).scrollTop = 0;
}

function conceptNotices(concept) {
  const notice = (...text) => element("p", { class: "notice" }, text);
  return [
    concept.inferred && notice("Inferred: no page names this concept. It fills a gap in the hierarchy."),
    content.doubts
      .filter((doubt) => doubt.id === concept.id)
      .map((doubt) => notice(element("a", { href: "#review" }, "Awaits review"), ": ", doubt.question)),
  ];
}

function conceptFacts(concept) {
  return element(
    "dl", { class: "facts" },
    fact(number(concept.institutions.length), plural(concept.institutions.length, "institution")),
    fact(number(concept.evidenceCount), `${plural(concept.evidenceCount, "piece")} of evidence`),
    !concept.inferred && fact(percent(concept.confidence), "confidence as a field"),
    concept.parent && fact(percent(concept.parentConfidence), "confidence in its parent"),
  );
}

function definition(concept) {
  const sources = concept.definitionPages.map((page) => addressLink(content.pages[page]));
  return [
    element("p", { class: "definition" }, concept.definition),
    sources.length > 0 && element("small", { class: "muted" }, "From ", joined(sources, ", ")),
  ];
}

function evidenceHeading({ quotes, evidenceCount }) {
  return evidenceCount > quotes.length ? `Evidence (${quotes.length} of ${number(evidenceCount)})` : "Evidence";
}

function quotation([institution, page, text]) {
  const caption = element("figcaption", {}, content.institutions[institution], " · ", addressLink(content.pages[page]));
  return element("figure", {}, element("blockquote", {}, text), caption);
}

function match({ iri, label, relation }) {
  return [addressLink(iri, label || iri), ` (${relation} match)`];
}
