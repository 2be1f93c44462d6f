// Building the page. Text only ever becomes a text node or an attribute's value, never markup.

const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const percent = (share) => `${Math.round(share * 100)}%`;
const plural = (count, noun) => `${noun}${count === 1 ? "" : "s"}`;
const counted = (count, noun) => `${number(count)} ${plural(count, noun)}`;
const spaced = (name) => name.replaceAll("_", " ");
const quoted = (text) => `“${text}”`;
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const day = (iso) => new Date(iso).toLocaleDateString("en-GB", { dateStyle: "long", timeZone: "UTC" });
const narrowScreen = matchMedia("(max-width: 760px)");
const PAGE = 50;

// Empty children (false, null, "") are left out, so that `condition && child` reads well.
function element(tag, { style = {}, ...attributes } = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made[name] = value;
    else if (value != null) made.setAttribute(name, value);
  }
  for (const [name, value] of Object.entries(style)) made.style.setProperty(name, value);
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

const addressOf = (...parts) => `#${parts.map((part) => encodeURIComponent(part ?? "")).join("/").replace(/\/+$/, "")}`;
const link = (text, ...parts) => element("a", { href: addressOf(...parts) }, text);
const conceptLink = (concept) => link(concept.label, "browse", concept.id);
const button = (text, onclick, more = {}) => element("button", { type: "button", class: "button", onclick, ...more }, text);
const badge = (text) => element("span", { class: "badge" }, text);
const muted = (...text) => element("p", { class: "muted" }, text);
const notice = (...text) => element("div", { class: "notice" }, text);
const actions = (...buttons) => element("div", { class: "actions" }, buttons);
const chip = (item) => element("li", {}, item);
const chips = (items) => element("ul", { class: "chips" }, items.map(chip));
const fact = (value, name) => element("div", {}, element("dt", {}, name), element("dd", {}, value));
const joined = (items, separator) => items.map((item, place) => [place > 0 && separator, item]);
const option = (value, text) => element("option", { value }, text);
const quotation = (text, ...source) => element("figure", {}, element("blockquote", {}, text), element("figcaption", {}, source));
const isTyping = (event) => event.target.matches("input, select, textarea") || byId("dialog").open;

// Draws a long list a page at a time, and gives the button for the rest.
function inPages(list, items, draw, first = PAGE) {
  const add = (count) => {
    const shown = list.childElementCount;
    list.append(...items.slice(shown, shown + count).map((item, place) => draw(item, shown + place)));
    more.hidden = list.childElementCount >= items.length;
    more.textContent = `Show more (${number(items.length - list.childElementCount)} left)`;
  };
  const more = button("", () => add(4 * PAGE), { class: "button more" });
  list.replaceChildren();
  add(first);
  return more;
}

function pagedList(kind, items, draw, first) {
  const list = element("ul", { class: kind });
  return [list, inPages(list, items, draw, first)];
}

const file = (groups, key, item) => groups.get(key)?.push(item) ?? groups.set(key, [item]);

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const keys = keyOf(item);
    if (Array.isArray(keys)) for (const key of keys) file(groups, key, item);
    else file(groups, keys, item);
  }
  return groups;
}
