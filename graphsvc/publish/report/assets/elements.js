// Building the page. Text only ever becomes a text node or an attribute's value, never markup.

const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const percent = (share) => `${Math.round(share * 100)}%`;
const plural = (count, noun) => `${noun}${count === 1 ? "" : "s"}`;
const counted = (count, noun) => `${number(count)} ${plural(count, noun)}`;
const spaced = (name) => name.replaceAll("_", " ");
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const narrowScreen = matchMedia("(max-width: 760px)");

// Empty children (false, null, "") are left out, so that `condition && child` reads well.
function element(tag, { style = {}, onclick = null, ...attributes } = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) if (value != null) made.setAttribute(name, value);
  for (const [name, value] of Object.entries(style)) made.style.setProperty(name, value);
  made.onclick = onclick;
  return fill(made, children);
}

function fill(parent, ...children) {
  parent.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) parent.append(child);
  return parent;
}

function addressLink(address, text = address) {
  return /^https?:\/\//i.test(address)
    ? element("a", { href: address, rel: "noopener noreferrer", target: "_blank" }, text)
    : element("span", {}, text);
}

const conceptAddress = (concept) => `#browse/${encodeURIComponent(concept.id)}`;
const conceptLink = (concept) => element("a", { href: conceptAddress(concept), title: concept.label }, concept.label);
const badge = (text) => element("span", { class: "badge" }, text);
const chips = (items) => element("ul", { class: "chips" }, items.map((item) => element("li", {}, item)));
const fact = (value, name) => element("div", {}, element("dt", {}, name), element("dd", {}, value));
const joined = (items, separator) => items.map((item, place) => [place > 0 && separator, item]);

// Draws a long list a page at a time, with a button for the rest.
function fillInPages(list, button, items, draw) {
  let shown = 0;
  button.onclick = () => {
    list.append(...items.slice(shown, (shown += 50)).map(draw));
    button.hidden = shown >= items.length;
    button.textContent = `Show more (${number(items.length - shown)} left)`;
  };
  list.replaceChildren();
  button.onclick();
}
