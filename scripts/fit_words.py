"""Fit ontology/extraction/words.json from the backbone and the word lists: python -m scripts.fit_words

Each word gets its part in three phrase classifiers, and marks. Words and pairs that always have capitals are listed.
"""

import json
import re
from collections import Counter, defaultdict
from random import Random

import numpy as np

from graphsvc.glossary.extraction.capitals import WORD
from graphsvc.glossary.extraction.lexicon import words
from graphsvc.glossary.extraction.weights import FOLDER
from graphsvc.glossary.extraction.word_scores import QUESTIONS, word_shares
from graphsvc.language.analyser import is_stop_word, without_joining_words
from graphsvc.language.embeddings import embed, whole_words
from graphsvc.language.normalise import fold, label_words, word_key
from graphsvc.language.vocabulary import backbone

PRIOR_STRENGTH = 1.0
NAME_FROM = 0.7  # Log-odds.
DISCIPLINE_FROM = 2.5
RARE_WORD = 1.5
USUAL_FROM = 4  # Entries.
DERIVED = re.compile(r"....(?:ings?|tions?|ly|ed|ness|est)$")
OTHER_LISTS = ("others", "services", "not-fields", "not-heads")
RANDOM_PHRASES = 3_000  # Of names, and of everyday words.
LISTED_OTHER_WEIGHT = 6  # A listed phrase that is no field counts for this many random ones.


def fit_logistic(rows, truth, importance, prior, strength):
    """Newton's method, with a Gaussian prior around `prior`."""
    weights = prior.copy()
    for _ in range(30):
        predicted = 1 / (1 + np.exp(-rows @ weights))
        slope = rows.T @ (importance * (predicted - truth)) + strength * (weights - prior)
        curvature = (rows.T * (importance * predicted * (1 - predicted))) @ rows + strength * np.eye(len(prior))
        step = np.linalg.solve(curvature, slope)
        weights -= step / max(1, np.abs(step).max() / 2)
        if np.abs(step).max() < 1e-4:
            break
    return weights


def fit_balanced(rows, truth, counts=1):
    """As if both answers were equally common."""
    counts = np.broadcast_to(counts, truth.shape)
    share = np.average(truth, weights=counts)
    balanced = counts * np.where(truth, 0.5 / share, 0.5 / (1 - share))
    return fit_logistic(rows, truth, balanced, np.zeros(rows.shape[1]), PRIOR_STRENGTH)


def content(phrase: str) -> tuple[str, ...]:
    return tuple(without_joining_words(label_words(phrase)))


def written_forms() -> tuple[dict[str, Counter], dict[str, Counter]]:
    """How the backbone's English writes each word, and each pair of words."""
    forms, pairs = defaultdict(Counter), defaultdict(Counter)
    for entry in backbone():
        for text in (entry.label, *entry.alt_labels, entry.definition.partition(" ")[2]):
            written = ["", *WORD.findall(text), ""]
            for before, word, after in zip(written, written[1:], written[2:], strict=False):
                # A capital inside a longer name, as in "United States", says nothing of the word alone.
                forms[fold(word)][word] += not (word.istitle() and (before.istitle() or after.istitle()))
            for first, second in re.findall(r"\b(?=(\w\w+)[ -](\w\w+))", text):
                pairs[fold(f"{first} {second}")][f"{first} {second}"] += 1
    return forms, pairs


def usual_form(counts: Counter) -> str:
    """The commonest, unless a fair share is in lower case."""
    form = counts.most_common(1)[0][0]
    return form.lower() if counts[form.lower()] > 0.15 * counts.total() else form


def fit_capitals(forms, pairs, vectors) -> tuple[list[str], set[str]]:
    """The words and pairs that always have capitals, and the other words that are probably names."""
    usual = {word: usual_form(counts) for word, counts in forms.items() if counts.total() and word in vectors}
    # A rare acronym may be spelled like a word that the backbone lacks.
    usual = {word: form for word, form in usual.items() if not form.isupper() or forms[word].total() > 2}
    proper = {word: form for word, form in usual.items() if not form.islower()}
    known = [word for word in usual if usual[word][1:].islower()]
    weights = fit_balanced(np.array([vectors[word] for word in known]), np.array([word in proper for word in known]))
    others = (word for word in vectors if word not in usual and word_key(word) not in usual)
    names = {word for word in others if vectors[word] @ weights > NAME_FROM and not DERIVED.search(word)}
    for pair in map(usual_form, pairs.values()):
        is_new = any(word.istitle() and fold(word) not in proper for word in pair.split())
        if is_new and not any(map(is_stop_word, fold(pair).split())):
            proper[fold(pair)] = pair
    return sorted(proper.values()), names


def field_levels() -> dict[tuple[str, ...], int]:
    levels = {}
    for entry in sorted(backbone(), key=lambda entry: -entry.level):
        synonyms = (*entry.alt_labels, *entry.homonyms)
        levels |= {content(name): entry.level for name in entry.names if " " in name or name not in synonyms}
    for level, name in ((1, "departments"), (0, "colleges")):
        levels |= dict.fromkeys(map(content, words(name)), level)
    return {phrase: level for phrase, level in levels.items() if phrase}


def other_phrases(listed: list[tuple[str, ...]], names: list[str], everyday: list[str]) -> dict[tuple[str, ...], int]:
    """Phrases that name no field, each with its weight."""
    random = Random(0)
    pools = [names, everyday] * RANDOM_PHRASES
    made_up = [random.sample(pool, random.choice((1, 2, 2, 3))) for pool in pools]
    return dict.fromkeys(map(tuple, made_up), 1) | dict.fromkeys(filter(None, listed), LISTED_OTHER_WEIGHT)


def fit_question(answers: dict[tuple[str, ...], bool], weight_of: dict, vectors) -> np.ndarray:
    phrases = sorted(answers)
    means = [word_shares(phrase) @ np.array([vectors[word] for word in phrase]) for phrase in phrases]
    rows = np.column_stack([means, np.log([len(phrase) for phrase in phrases])])
    counts = np.array([weight_of.get(phrase, 1) for phrase in phrases])
    return fit_balanced(rows, np.array([answers[phrase] for phrase in phrases]), counts)


def marks_of_words(names: set[str], proper: list[str]) -> dict[str, set[str]]:
    marks = defaultdict(set, {word: {"name"} for word in names} | {fold(word): {"proper"} for word in proper})
    places = defaultdict(Counter)
    for entry in backbone():
        for tag, name in (*(("en", name) for name in (entry.label, *entry.alt_labels)), *entry.translations):
            every = label_words(name)
            for word, after in zip(every, [*every[1:], "of"], strict=True):
                marks[word].add(tag)
                places[word][after in ("of", "in")] += tag == "en"
            if len(every) == 1 and entry.level < 2 and (name not in entry.alt_labels or name[:5] == entry.label[:5]):
                marks[every[0]].add("discipline")
    for word, counts in places.items():
        if counts[True] > 0.15 * counts.total() or word_key(word) != word:
            marks[word].add("noun")
            marks[word_key(word)].update(["noun"] if word.endswith("s") and counts.total() > 1 else [])
    return marks


def fit_scores(levels: dict, others: dict, vectors) -> tuple[dict[str, list[float]], list[float]]:
    """Each word's part in each question, and the weight of a phrase's length."""
    others = {phrase: weight for phrase, weight in others.items() if phrase not in levels}
    answers = {
        "field": dict.fromkeys(levels, True) | dict.fromkeys(others, False),
        "department": {phrase: level <= 1 for phrase, level in levels.items()},
        "topic": {phrase: level == 3 for phrase, level in levels.items() if level > 1},
    }
    weights = np.array([fit_question(answers[question], others, vectors) for question in QUESTIONS])
    scores = {word: (weights[:, :-1] @ vector).round(1).tolist() for word, vector in vectors.items()}
    return scores, weights[:, -1].round(2).tolist()


def fit_words() -> dict:
    forms, pairs = written_forms()
    levels = field_levels()
    uses = Counter(word for entry in backbone() for word in set(content(" ".join(entry.names))))
    listed = [content(phrase) for name in OTHER_LISTS for phrase in sorted(words(name))]
    frequent = {word for word in whole_words() if len(word) > 1}
    written = {word for word in forms if len(word) > 1 and word.isalnum() and not word.isdigit()}
    vocabulary = sorted(frequent.union(written, uses, *levels, *listed))
    vectors = dict(zip(vocabulary, np.column_stack([np.ones(len(vocabulary)), embed(vocabulary)]), strict=True))
    proper, names = fit_capitals(forms, pairs, vectors)
    names -= uses.keys() - forms.keys()  # The words of translations.
    others = other_phrases(listed, sorted(names - uses.keys()), sorted(frequent - uses.keys() - names))
    # How often the backbone uses a word is evidence too. One use counts for nothing, as a new phrase has none.
    vectors = {word: np.append(vector, np.log(max(uses[word], 1)) / 5) for word, vector in vectors.items()}
    scores, length = fit_scores(levels, others, vectors)
    marks = marks_of_words(names, proper)
    for word, row in scores.items():
        is_name = not marks[word].isdisjoint(("proper", "name"))
        if uses[word] and not is_name and len(word) > 6 and frequent.isdisjoint((word, word_key(word))):
            row[0] = max(row[0], RARE_WORD)  # The model knows only its pieces.
        is_usual = uses[word] >= USUAL_FROM and (not is_name or row[0] > -1.5)
        marks[word].update(["usual"] * is_usual, ["technical"] * (row[0] > (-1.5 if is_usual else 0.5)))
        marks[word].update(["discipline"] * (levels.get((word,)) == 2 and row[0] > DISCIPLINE_FROM))
    table = {word: [*row, " ".join(sorted(marks[word]))] for word, row in scores.items()}
    return {"length": length, "proper": proper, "words": table}


if __name__ == "__main__":
    text = json.dumps(fit_words(), ensure_ascii=False, separators=(",", ":")).replace("],", "],\n")
    (FOLDER / "words.json").write_text(text + "\n", encoding="utf-8")
