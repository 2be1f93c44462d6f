// The glossary as content.py gives it. In the workbench, later parts of the same form are laid over it.

const content = {};
const concepts = new Map();
const withheld = new Map();
const unindexed = [];  // The entries that search has yet to learn.
const root = { label: "All fields", level: -1 };
const collator = new Intl.Collator("en");
let derived = new Map();

// What is worked out from the glossary, once until it changes.
const memo = (make) => () => derived.get(make) ?? derived.set(make, make()).get(make);

function take({ concepts: rows, withheld: terms, columns, institutions, pages, gone, ...rest }) {
  if (!gone) for (const entries of [concepts, withheld]) entries.clear();
  for (const id of gone ?? []) concepts.delete(id) || withheld.delete(id);
  for (const row of rows) {
    const concept = {};
    columns.forEach((name, place) => (concept[name] = row[place]));
    [concept.label, concept.language] = concept.label;
    concept.institutions = concept.institutions.map((place) => institutions[place]);
    concept.quotes = concept.quotes.map(([institution, page, text]) => [institutions[institution], pages[page], text]);
    concepts.set(concept.id, concept);
    withheld.delete(concept.id);
    unindexed.push(concept);
  }
  for (const term of terms) {
    withheld.set(term.id, term);
    concepts.delete(term.id);
    unindexed.push(term);
  }
  Object.assign(content, rest);
  derived = new Map();
}

const byLabel = (one, other) => collator.compare(one.label, other.label);
const known = (ids) => [...new Set(ids)].map((id) => concepts.get(id)).filter(Boolean).sort(byLabel);
const levelName = (level) => content.levelNames[level];
const iriOf = (id) => content.scheme.base_iri + encodeURIComponent(id);
const institutionName = (domain) => (Object.hasOwn(content.institutionNames, domain) ? content.institutionNames[domain] : domain);

function parentOf(concept) {
  const parent = concepts.get(concept.parent);
  return parent?.level < concept.level ? parent : root;
}

function ancestors(concept) {
  const parent = parentOf(concept);
  return parent === root ? [] : [...ancestors(parent), parent];
}

const families = memo(() => grouped(concepts.values(), parentOf));
const relating = memo(() => grouped(concepts.values(), (concept) => concept.related));
const listing = memo(() => grouped(concepts.values(), (concept) => concept.cross_listed));
const naming = memo(() => grouped(concepts.values(), (concept) => concept.institutions));
const doubting = memo(() => grouped(content.doubts, (doubt) => doubt.id));
const sizes = memo(() => new Map());

// Those that were merged, split or withdrawn, by id.
const formers = memo(() => new Map([
  ...content.deprecated.map(({ id, label, successors }) => [id, { id, label: label.text, successors, released: true }]),
  ...(content.former ?? []).map(([id, label, status, successors]) => [id, { id, label, status, successors }]),
]));

function childrenOf(concept) {
  const children = families().get(concept) ?? [];
  children.sorted ??= Boolean(children.sort(byLabel));
  return children;
}

// The number of concepts in its branch, with itself.
function sizeOf(concept) {
  if (!sizes().has(concept)) sizes().set(concept, (families().get(concept) ?? []).reduce((sum, child) => sum + sizeOf(child), 1));
  return sizes().get(concept);
}

const depthBelow = (concept) => Math.max(0, ...(families().get(concept) ?? []).map((child) => 1 + depthBelow(child)));
const isWithin = (concept, branch) => branch === root || concept === branch || ancestors(concept).includes(branch);
// As in SKOS, no concept is related to its own ancestor.
const relatedTo = (concept) => known([...concept.related, ...(relating().get(concept.id) ?? []).map((other) => other.id)])
  .filter((other) => !ancestors(concept).includes(other) && !ancestors(other).includes(concept));
const pathOf = (concept) => ancestors(concept).map((above) => above.label).join(" › ");

function successorsOf(id, seen = new Set()) {
  if (concepts.has(id) || seen.has(id)) return known([id]);
  seen.add(id);
  return [...new Set((formers().get(id)?.successors ?? []).flatMap((next) => successorsOf(next, seen)))];
}
