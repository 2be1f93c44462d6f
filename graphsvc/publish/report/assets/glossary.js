// The report's content as a tree. A row's columns are those of `_row` in content.py.

const content = JSON.parse(byId("content").textContent);

const concepts = content.concepts.map(([
  id, label, language, level, parentId, altLabels, definition, definitionPages, crossListed, related, matches,
  inferred, confidence, parentConfidence, institutions, evidenceCount, quotes,
]) => ({
  id, label, language, level, parentId, altLabels, definition, definitionPages, crossListed, related, matches,
  inferred, confidence, parentConfidence, institutions, evidenceCount, quotes,
  parent: null, children: [], size: 1,
}));
const conceptById = new Map(concepts.map((concept) => [concept.id, concept]));
const root = { label: "All fields", level: -1, children: [], size: concepts.length + 1 };

function ancestors(concept) {
  return concept.parent ? [...ancestors(concept.parent), concept.parent] : [];
}

function eachInBranch(concept, visit) {
  visit(concept);
  for (const child of concept.children) eachInBranch(child, visit);
}

function growTree() {
  const collator = new Intl.Collator("en");
  concepts.sort((one, other) => collator.compare(one.label, other.label));
  for (const concept of concepts) {
    const parent = conceptById.get(concept.parentId);
    concept.parent = parent?.level < concept.level ? parent : null;
    const siblings = (concept.parent ?? root).children;
    concept.place = siblings.push(concept);
  }
  for (const concept of concepts) for (const ancestor of ancestors(concept)) ancestor.size += 1;
}

growTree();
