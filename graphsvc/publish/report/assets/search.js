// Finding a concept by its labels' words, its initials or its address. Typing errors are forgiven.

const SMALL_WORDS = new Set(["and", "of", "the", "in", "for", "to", "on", "a"]);
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const COST = { plural: 0.5, start: 2, inside: 5, typo: 4, initials: 1.5, otherLabel: 0.3, withheld: 0.6, extraWord: 1 };
const index = { byWord: new Map(), byWhole: new Map(), byInitials: new Map() };

const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const singular = (word) => (word.length > 3 ? word.replace(/ies$/, "y").replace(/(?<!s)s$/, "") : word);
const wordsOf = (text) => fold(text).replace(/['’]/g, "").replace(/&/g, " and ").match(/[\p{L}\p{N}]+[+#]*/gu) ?? [];
const wholeOf = (words) => words.map(singular).join("");
const stands = (entry) => (concepts.get(entry.id) ?? withheld.get(entry.id)) === entry;

// Entries that have been replaced stay in the index, and are passed over.
const indexed = memo(() => {
  for (const entry of unindexed.splice(0)) {
    for (const text of [entry.label, ...(entry.alt_labels ?? []).map(([text]) => text), ...entry.hidden_labels ?? []]) {
      const words = wordsOf(text);
      const name = { entry, text, length: words.length };
      for (const word of new Set(words)) file(index.byWord, word, name);
      file(index.byWhole, wholeOf(words) || text, name);
      const main = wordsOf(text.replace(/ \(.*\)$/, "")).filter((word) => !SMALL_WORDS.has(word));
      if (main.length > 1) file(index.byInitials, main.map((word) => word[0]).join(""), name);
    }
  }
  if (index.words?.length !== index.byWord.size) index.words = [...index.byWord.keys()];
  return index;
});

// The best first: each has the concept or withheld term, and the name by which it was found.
function find(text) {
  text = text.trim();
  const addressed = byAddress(text);
  if (addressed.length > 0) return addressed.map((entry) => ({ entry, text: entry.label, cost: 0 }));
  const words = wordsOf(text);
  const best = new Map();
  const offer = ({ entry, text }, cost, how) => {
    cost += COST.otherLabel * (text !== entry.label) + COST.withheld * !concepts.has(entry.id);
    if (stands(entry) && !(best.get(entry)?.cost <= cost)) best.set(entry, { entry, text, cost, how });
  };
  const letters = words.join("");
  for (const name of indexed().byWhole.get(wholeOf(words) || text) ?? []) offer(name, name.text === text ? -2 : -1);
  if (best.size === 0 && (words.length === 1 || words.every((word) => word.length === 1))) {
    for (const name of index.byInitials.get(letters) ?? []) offer(name, COST.initials, "initials");
  }
  const isAcronym = /^\p{Lu}{2,4}$/u.test(text) && best.size > 0;
  const needed = words.filter((word, place) => place === words.length - 1 || !SMALL_WORDS.has(word));
  for (const forgiving of [false, true]) {
    for (const [name, cost] of byWords(needed, isAcronym, forgiving)) {
      offer(name, cost + COST.extraWord * Math.abs(name.length - words.length), forgiving && "spelling");
    }
    if (best.size > 0) break;
  }
  const weight = (hit) => hit.entry.evidence_count ?? 0;
  return [...best.values()].sort((one, other) => one.cost - other.cost || weight(other) - weight(one));
}

function byAddress(text) {
  const id = decoded(text.split(/[/#:]/).filter(Boolean).at(-1) ?? "");
  const isAddress = /^[a-z][\w+.-]*:\S+$/i.test(text);
  if (!isAddress && !/^[0-9a-f]{16}$/.test(text)) return [];
  const own = withheld.has(id) ? [withheld.get(id)] : successorsOf(id);
  return own.length > 0 ? own : [...concepts.values()].filter((concept) => concept.matches.some((match) => match.iri === text));
}

// The names that have something like each of the words, with what the differences cost.
function byWords(words, whole, forgiving) {
  const isBrief = words.length === 1 && /^[a-z]{1,2}$/.test(words[0]);  // It starts a word of every tenth label.
  let found = null;
  for (const sought of words.slice(0, 12)) {
    const costs = new Map();
    const stem = singular(sought);
    const anywhere = sought.length >= 6 || UNSPACED.test(sought);
    const slips = forgiving && !/\d/.test(sought) ? (sought.length >= 4) + (sought.length >= 8) : 0;
    for (const word of index.words) {
      let cost;
      if (word === sought) cost = 0;
      else if (word[0] === sought[0] && singular(word) === stem) cost = COST.plural;
      else if (whole) continue;
      else if (word.startsWith(sought)) cost = COST.start;
      else if (anywhere && word.includes(sought)) cost = COST.inside;
      else if (slips > 0 && (cost = distance(sought, word, slips)) <= slips) cost *= COST.typo;
      else continue;
      for (const name of index.byWord.get(word)) {
        if (isBrief && cost > 0 && name.length > 1) continue;
        const sum = cost + (found ? found.get(name) : 0);
        if (sum < (costs.get(name) ?? Infinity)) costs.set(name, sum);
      }
    }
    found = costs;
  }
  return found ?? [];
}

// Letters added, dropped, changed or swapped, counted up to the most that matters.
function distance(one, other, most) {
  if (Math.abs(one.length - other.length) > most) return Infinity;
  let start = 0;
  while (start < one.length && one[start] === other[start]) start += 1;
  if (start === one.length || start === other.length) return Math.abs(one.length - other.length);
  if (most === 0) return Infinity;
  const swapped = one[start] === other[start + 1] && one[start + 1] === other[start];
  const rest = (here, there) => distance(one.slice(start + here), other.slice(start + there), most - 1);
  return 1 + Math.min(rest(1, 1), rest(1, 0), rest(0, 1), swapped ? rest(2, 2) : Infinity);
}

function decoded(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

// What to say beside a hit's label.
function whyFound({ entry, text, how }) {
  if (entry.status) return entry.status === "held" ? "held back" : "rejected";
  if (text !== entry.label && how !== "meaning") return `${entry.hidden_labels.includes(text) ? "found by" : "also"} ${text}`;
  return entry.level > 0 ? `in ${parentOf(entry).label}` : levelName(0);
}
