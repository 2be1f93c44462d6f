// The searchable tree. Only the rows in sight exist, so its size does not matter.

const tree = { rows: [], open: new Set(), chosen: null, words: [], found: null, openBeforeSearch: null };
const rowHeight = () => parseFloat(getComputedStyle(document.documentElement).getPropertyValue("--row"));

function startTree() {
  byId("tree").addEventListener("scroll", drawRows);
  byId("tree").addEventListener("keydown", onTreeKey);
  new ResizeObserver(drawRows).observe(byId("tree"));
  byId("search").addEventListener("input", search);
  byId("search").addEventListener("keydown", (event) => {
    if (event.key !== "ArrowDown" && event.key !== "Enter") return;
    event.preventDefault();
    byId("tree").focus();
  });
  byId("expand").onclick = () => layOut(new Set(concepts));
  byId("collapse").onclick = () => layOut(new Set());
  search();
}

function layOut(open = tree.open) {
  tree.open = open;
  tree.rows = [];
  const add = (concept) => {
    if (tree.found && !tree.found.has(concept)) return;
    tree.rows.push(concept);
    if (open.has(concept)) concept.children.forEach(add);
  };
  root.children.forEach(add);
  drawRows();
}

function drawRows() {
  const [box, height] = [byId("tree"), rowHeight()];
  byId("rows").style.height = `${tree.rows.length * height}px`;
  const first = Math.max(0, Math.floor(box.scrollTop / height) - 10);
  const inSight = tree.rows.slice(first, first + Math.ceil(box.clientHeight / height) + 20);
  fill(byId("rows"), inSight.map((concept, place) => drawRow(concept, (first + place) * height)));
  if (inSight.includes(tree.chosen)) box.setAttribute("aria-activedescendant", `row-${tree.chosen.id}`);
  else box.removeAttribute("aria-activedescendant");
}

function drawRow(concept, top) {
  const onclick = (event) => {
    const onToggle = event.target.className === "toggle" && concept.children.length > 0;
    if (onToggle) return toggle(concept);
    choose(concept);
    if (!tree.open.has(concept)) toggle(concept);
    if (narrowScreen.matches) byId("concept").scrollIntoView();
  };
  return element(
    "div",
    {
      id: `row-${concept.id}`, class: "row", role: "treeitem", title: concept.label, onclick,
      style: { top: `${top}px`, "padding-left": `${concept.level * 20}px` },
      "aria-level": concept.level + 1, "aria-selected": concept === tree.chosen,
      "aria-posinset": concept.place, "aria-setsize": (concept.parent ?? root).children.length,
      "aria-expanded": concept.children.length > 0 ? tree.open.has(concept) : null,
    },
    element("span", { class: "toggle" }),
    element("span", { class: "name" }, marked(concept.label)),
    concept.inferred && badge("inferred"),
    concept.size > 1 && element("span", { class: "size" }, number(concept.size - 1)),
  );
}

function marked(label) {
  const folded = fold(label);
  const word = folded.length === label.length && [tree.words.join(" "), ...tree.words].find((sought) => folded.includes(sought));
  if (!word) return label;
  const [start, end] = [folded.indexOf(word), folded.indexOf(word) + word.length];
  return [label.slice(0, start), element("mark", {}, label.slice(start, end)), label.slice(end)];
}

function toggle(concept) {
  if (!tree.open.delete(concept)) {
    tree.open.add(concept);
    // Opening a match shows all that it holds.
    if (tree.found) concept.children.forEach((child) => tree.found.add(child));
  }
  layOut();
}

function choose(concept) {
  if (!concept) return;
  tree.chosen = concept;
  const [box, height] = [byId("tree"), rowHeight()];
  const top = tree.rows.indexOf(concept) * height;
  const nearest = Math.min(top, Math.max(box.scrollTop, top + height - box.clientHeight));
  box.scrollTop = Math.abs(nearest - box.scrollTop) > height ? top - box.clientHeight / 3 : nearest;
  drawRows();
  showConcept(concept);
}

function reveal(concept) {
  if (tree.found && !tree.found.has(concept)) {
    byId("search").value = "";
    search();
  }
  ancestors(concept).forEach((ancestor) => tree.open.add(ancestor));
  layOut();
  choose(concept);
}

function search() {
  const sought = fold(byId("search").value).trim();
  tree.words = sought.split(/\s+/).filter(Boolean);
  if (!sought) return endSearch();
  tree.openBeforeSearch ??= tree.open;
  const matching = concepts.filter((concept) => {
    concept.names ??= [concept.label, ...concept.altLabels, concept.id].map(fold);
    return concept.names.at(-1) === sought
      || concept.names.slice(0, -1).some((name) => tree.words.every((word) => name.includes(word)));
  });
  const above = new Set(matching.flatMap(ancestors));
  tree.found = new Set([...matching, ...above]);
  byId("found").textContent = `${counted(matching.length, "concept")} found`;
  layOut(above);
  const best = matching.find((concept) => concept.names.includes(sought));
  const matches = new Set(matching);
  choose(best ?? tree.rows.find((concept) => matches.has(concept)));
}

function endSearch() {
  byId("found").textContent = `${counted(concepts.length, "concept")}. Press / to search and the arrow keys to move.`;
  tree.open = tree.openBeforeSearch ?? tree.open;
  tree.found = tree.openBeforeSearch = null;
  if (concepts.length > 0) reveal(tree.chosen ?? root.children[0]);
}

function onTreeKey(event) {
  const { chosen, rows } = tree;
  if (!chosen || event.altKey || event.ctrlKey || event.metaKey) return;
  const isOpen = chosen.children.length > 0 && tree.open.has(chosen);
  const move = (steps) => choose(rows[Math.max(0, Math.min(rows.length - 1, rows.indexOf(chosen) + steps))]);
  const action = {
    ArrowDown: () => move(1),
    ArrowUp: () => move(-1),
    PageDown: () => move(15),
    PageUp: () => move(-15),
    Home: () => choose(rows[0]),
    End: () => choose(rows.at(-1)),
    ArrowRight: () => (isOpen ? move(1) : toggle(chosen)),
    ArrowLeft: () => (isOpen ? toggle(chosen) : choose(chosen.parent)),
    " ": () => toggle(chosen),
    Enter: () => byId("concept").focus(),
  }[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}
