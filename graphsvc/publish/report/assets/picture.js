// The hierarchy as an icicle chart: a column a level, each concept beside its children.

const PICTURE_HEIGHT = 620;
const LABEL_HEIGHT = 17;
const THINNEST = 3;
const largestFirst = (concept) => [...concept.children].sort((one, other) => other.size - one.size);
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
  const blocks = [];
  const add = (concept, column, top, height) => {
    blocks.push(drawBlock(concept, boxStyle(concept, column, levels.length, top, height), height));
    if (column + 1 === levels.length) return;
    const end = top + height;
    for (const child of largestFirst(concept)) {
      const share = (height * child.size) / (concept.size - 1);
      if (share < THINNEST) {
        blocks.push(drawBand(concept, boxStyle(concept, column + 1, levels.length, top, end - top)));
        return;
      }
      add(child, column + 1, top, share);
      top += share;
    }
  };
  let bottom = 0;
  for (const concept of largestFirst(pictured)) {
    const height = Math.max(rowHeight() * 0.75, (PICTURE_HEIGHT * concept.size) / (pictured.size - 1));
    add(concept, 0, bottom, height);
    bottom += height;
  }
  fill(byId("blocks"), blocks).style.height = `${bottom}px`;
  fill(byId("picture-levels"), levels.map((name) => element("h3", {}, `${name}s`)));
  const steps = pictured === root ? [] : [root, ...ancestors(pictured)];
  const buttons = steps.map((step) => element("button", { type: "button", onclick: () => zoomTo(step) }, step.label));
  fill(byId("picture-path"), joined([...buttons, pictured === root ? root.label : conceptLink(pictured)], " › "));
}

function drawBlock(concept, style, height) {
  const labelled = height >= LABEL_HEIGHT;
  const title = `${concept.label}: ${counted(concept.size, "concept")}`;
  const onclick = () => (concept.children.length > 0 ? zoomTo(concept) : location.assign(conceptAddress(concept)));
  const kind = `block${concept.inferred ? " inferred" : ""}${height > 3 * LABEL_HEIGHT ? " tall" : ""}`;
  return element(labelled ? "button" : "div", { class: kind, title, onclick, style }, labelled && concept.label);
}

// The children that are too thin to tell apart, as one band that opens their parent.
function drawBand(parent, style) {
  return element("div", { class: "block band", title: `More under ${parent.label}`, onclick: () => zoomTo(parent), style });
}

function boxStyle(concept, column, columns, top, height) {
  return {
    left: `${(100 * column) / columns}%`, width: `${100 / columns}%`, top: `${top}px`, height: `${height}px`,
    "--hue": hues.get(ancestors(concept)[0] ?? concept),
  };
}
