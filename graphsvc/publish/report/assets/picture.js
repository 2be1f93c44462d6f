// The hierarchy as an icicle chart: a column a level, each concept beside its children.

const PICTURE_HEIGHT = 900;
const LINE_HEIGHT = 17;
const bySize = (one, other) => other.size - one.size;
const largestFirst = (concept) => [...concept.children].sort(bySize);
const hues = new Map(largestFirst(root).map((concept, place) => [concept, (190 + place * 137.5) % 360]));
let pictured = root;

function startPicture() {
  narrowScreen.addEventListener("change", drawPicture);
  drawPicture();
}

function zoomTo(concept) {
  pictured = concept;
  drawPicture();
  byId("picture-path").focus();
}

function drawPicture() {
  const levels = content.levelNames.slice(pictured.level + 1).slice(0, narrowScreen.matches ? 2 : undefined);
  const scale = Math.min(PICTURE_HEIGHT / (pictured.size - 1), rowHeight());
  let top = 0;
  const blocks = largestFirst(pictured).map((concept) => {
    const box = { column: 0, columns: levels.length, top, height: Math.max(rowHeight() * 0.75, scale * concept.size) };
    top += box.height;
    return drawBranch(concept, box);
  });
  fill(byId("blocks"), blocks).style.height = `${top}px`;
  fill(byId("picture-levels"), levels.map((name) => element("h3", {}, `${name}s`)));
  const steps = pictured === root ? [] : [root, ...ancestors(pictured)];
  const buttons = steps.map((step) => element("button", { type: "button", onclick: () => zoomTo(step) }, step.label));
  fill(byId("picture-path"), joined([...buttons, pictured === root ? root.label : conceptLink(pictured)], " › "));
}

function drawBranch(concept, box) {
  const onclick = () => (concept.children.length > 0 ? zoomTo(concept) : location.assign(conceptAddress(concept)));
  const title = `${concept.label}: ${counted(concept.size, "concept")}`;
  const kind = concept.inferred ? "block inferred" : "block";
  const blocks = [element("button", { class: kind, title, onclick, style: boxStyle(concept, box) }, lines(concept.label))];
  if (box.column + 1 === box.columns) return blocks;
  const scale = box.height / (concept.size - 1);
  const next = { ...box, column: box.column + 1 };
  const thin = [];
  for (const child of largestFirst(concept)) {
    if (scale * child.size < LINE_HEIGHT + 1) {
      thin.push(child);
      continue;
    }
    blocks.push(drawBranch(child, { ...next, height: scale * child.size }));
    next.top += scale * child.size;
  }
  return [blocks, drawBands(concept, thin, { ...next, height: box.top + box.height - next.top })];
}

// Concepts too thin for a block each share one band a level, which opens their ancestor.
function drawBands(ancestor, members, box) {
  if (members.length === 0 || box.column === box.columns) return [];
  const names = members.slice(0, 100).map((concept) => concept.label).join(" · ");
  const title = `${counted(members.length, content.levelNames[members[0].level])} under ${ancestor.label}`;
  const text = box.height > LINE_HEIGHT && lines(element("b", {}, number(members.length)), " ", names);
  return [
    element("div", { class: "block band", title, onclick: () => zoomTo(ancestor), style: boxStyle(ancestor, box) }, text),
    drawBands(ancestor, members.flatMap((concept) => concept.children).sort(bySize), { ...box, column: box.column + 1 }),
  ];
}

const lines = (...text) => element("span", {}, text);

function boxStyle(concept, { column, columns, top, height }) {
  return {
    left: `${(100 * column) / columns}%`, width: `${100 / columns}%`, top: `${top}px`, height: `${height}px`,
    "--hue": hues.get(ancestors(concept)[0] ?? concept), "--lines": Math.max(1, Math.floor((height - 4) / LINE_HEIGHT)),
  };
}
