// What each stage kept and dropped, and the record of the build.

function startFunnel() {
  fill(byId("stages"), content.stages.map(drawStage));
  fill(byId("run"), drawRecord(content.run));
}

function drawStage([name, kept, reasons, counters]) {
  const dropped = reasons.reduce((sum, [, count]) => sum + count, 0);
  const segment = (count, kind) => count > 0 && element("span", { class: kind, style: { flex: count } });
  const tally = (count, kind) => element("span", { class: kind }, `${number(count)} ${kind}`);
  const byCount = reasons.filter(([, count]) => count > 0).sort((one, other) => other[1] - one[1]);
  const named = ([what, count]) => `${spaced(what)}: ${number(count)}`;
  return element("li", {}, element("strong", {}, name), element(
    "div", {},
    element("div", { class: "bar" }, segment(kept, "kept"), segment(dropped, "dropped")),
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
