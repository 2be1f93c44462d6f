// What each stage kept and dropped, and the record of the build.

const STAGE_NOTES = new Map(Object.entries({
  ingest: "Pages that could be read",
  extract: "Terms that each institution names",
  frequency: "Variants pooled, and support counted",
  verify: "Single words that name a field",
  validate: "Rules and sources agree",
  enrich: "Further evidence and definitions",
  disambiguate: "Senses told apart",
  dedupe: "Synonyms merged",
  assemble: "Placed in the hierarchy",
}));
const droppedBy = (reasons) => reasons.reduce((sum, [, count]) => sum + count, 0);

function startFunnel() {
  // Terms share one scale. Pages are another unit, so their bar stands alone.
  const input = ([, kept, reasons]) => kept + droppedBy(reasons);
  const widest = Math.max(1, ...content.stages.filter(([name]) => name !== "ingest").map(input));
  fill(byId("stages"), content.stages.map((stage) => drawStage(stage, stage[0] === "ingest" ? 1 : input(stage) / widest)));
  fill(byId("run"), drawRecord(content.run));
}

function drawStage([name, kept, reasons, counters], width) {
  const dropped = droppedBy(reasons);
  const heading = element("div", {}, element("strong", {}, name), element("p", { class: "muted" }, STAGE_NOTES.get(name)));
  const segment = (count, kind) => count > 0 && element("span", { class: kind, style: { flex: count } });
  const tally = (count, kind) => element("span", { class: kind }, `${number(count)} ${kind}`);
  const byCount = reasons.filter(([, count]) => count > 0).sort((one, other) => other[1] - one[1]);
  const named = ([what, count]) => `${spaced(what)}: ${number(count)}`;
  return element("li", {}, heading, element(
    "div", {},
    element("div", { class: "bar", style: { width: `max(10px, ${percent(width)})` } }, segment(kept, "kept"), segment(dropped, "dropped")),
    element("p", { class: "tally" }, tally(kept, "kept"), dropped > 0 && tally(dropped, "dropped")),
    byCount.length > 0 && chips(byCount.map(named)),
    element("small", { class: "muted" }, counters.map(named).join(" · ")),
  ));
}

function drawRecord(record) {
  const isGroup = (value) => value !== null && typeof value === "object";
  const written = (value) => (isGroup(value) ? Object.values(value).map(written).join(", ") || "none" : `${value ?? "none"}`);
  return Object.entries(record).map(([name, value]) => {
    const folds = Array.isArray(value) ? value.some(isGroup) : isGroup(value) && Object.keys(value).length > 0;
    if (!folds) return element("p", {}, element("span", { class: "muted" }, `${spaced(name)}: `), written(value));
    const members = Array.isArray(value) ? value.map((item) => element("p", {}, written(item))) : drawRecord(value);
    return element("details", {}, element("summary", {}, spaced(name)), element("div", {}, members));
  });
}
