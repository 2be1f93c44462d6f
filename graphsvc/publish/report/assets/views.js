// The address after "#" names the view and the concept, so links and the Back button work.

const VIEWS = new Map(Object.entries({
  browse: startTree, picture: startPicture, institutions: startInstitutions, funnel: startFunnel, review: startReview,
}));
const started = new Set();

function showView(event) {
  const [named, id] = location.hash.slice(1).split("/");
  const view = VIEWS.has(named) ? named : "browse";
  for (const name of VIEWS.keys()) byId(`${name}-view`).hidden = name !== view;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${view}` ? "page" : null;
  if (!started.has(view)) VIEWS.get(view)();
  started.add(view);
  const concept = id && concepts.find((candidate) => conceptAddress(candidate) === location.hash);
  if (concept) reveal(concept);
  if (concept && event) byId("concept").focus();
}

function showTotals() {
  const total = (count, noun) => fact(number(count), plural(count, noun));
  fill(
    byId("totals"),
    content.levelNames.map((name, level) => total(concepts.filter((concept) => concept.level === level).length, name)),
    total(content.institutions.length, "institution"),
  );
  byId("review-count").textContent = number(content.doubts.length);
}

addEventListener("hashchange", showView);
// A link to the address that is already shown fires no hashchange, though the tree may have moved on since.
addEventListener("click", (event) => {
  if (event.target.closest("a")?.href === location.href) showView(event);
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input, select")) return;
  event.preventDefault();
  if (byId("browse-view").hidden) location.hash = "browse";
  showView();
  byId("search").focus();
});
showTotals();
showView();
