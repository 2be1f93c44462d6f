"""Fit the weights in ontology/extraction/: python -m scripts.fit_extraction DATA

The phrase classifiers learn from the example phrases and the backbone. The weights of a sighting's features start
at priors.toml and learn from the labelled pages in DATA/pages.
"""

import json
import re
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from graphsvc.glossary.extraction.lexicon import PHRASES_BY_LEVEL, words
from graphsvc.glossary.extraction.local import Reading, label_of, read_page
from graphsvc.glossary.extraction.weights import FOLDER, priors
from graphsvc.language.embeddings import embed
from graphsvc.language.normalise import label_words
from graphsvc.language.vocabulary import backbone
from graphsvc.sources.reading import read_sources
from graphsvc.sources.segment import Document, segment

PRIOR_STRENGTH = 3.0
PHRASE_PRIOR_STRENGTH = 0.08
TERMS_A_PAGE = 25  # A page with more weighs no more, so that no single design sets the weights.


@dataclass(frozen=True)
class LabelledPage:
    reading: Reading
    terms: dict[str, dict]  # By the key of the label, and of the surface.
    optional: frozenset[str]


def key(label: str) -> str:
    """Labels count as one when they differ only in case, punctuation, plurals, brackets or "and"."""
    return " ".join(word.removesuffix("s") for word in label_words(re.sub(r"\(.*?\)", " ", label)) if word != "and")


def labelled_pages(data: Path) -> list[LabelledPage]:
    lines = (data / "pages" / "labels.jsonl").read_text(encoding="utf-8").splitlines()
    labels = {row["file"]: row for row in map(json.loads, lines)}
    pages = []
    for page in read_sources(data / "pages" / "html"):
        if (row := labels.get(page.file)) and isinstance(document := segment(page), Document):
            terms = {key(term[name]): term for name in ("surface", "label") for term in row["terms"]}
            pages.append(LabelledPage(read_page(page, document), terms, frozenset(map(key, row["optional"]))))
    return pages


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


def fit_weights(pages: list[LabelledPage]) -> dict[str, float]:
    prior = np.array(list(priors().values()))
    choices, truth, importance = [], [], []
    for page in pages:
        by_key = defaultdict(list)
        for sighting, features in zip(page.reading.sightings, page.reading.features, strict=True):
            by_key[key(label_of(sighting, page.reading.document))].append([features.get(name, 0) for name in priors()])
        judged = [label for label in by_key if label in page.terms or label not in page.optional]
        choices += [np.array(by_key[label]) for label in judged]
        truth += [label in page.terms for label in judged]
        importance += [min(1, TERMS_A_PAGE / len(judged)) ** 0.5 for _ in judged]
    weights = prior
    for _ in range(3):
        # The labels are a page's, not a block's, so a term's best sighting stands for it.
        rows = np.array([sightings[np.argmax(sightings @ weights)] for sightings in choices])
        weights = fit_logistic(rows, np.array(truth), np.array(importance), prior, PRIOR_STRENGTH)
    return dict(zip(priors(), weights.round(2).tolist(), strict=True))


def fit_phrases() -> dict[str, list[float]]:
    levels = {entry.label.lower(): entry.level for entry in backbone()}
    for level, name in reversed(list(enumerate(PHRASES_BY_LEVEL))):
        levels |= dict.fromkeys(map(str.lower, words(f"phrases/{name}")), level)
    others = {phrase.lower() for phrase in words("phrases/others")} - levels.keys()
    answers = {
        "field": dict.fromkeys(levels, True) | dict.fromkeys(others, False),
        "department": {phrase: level <= 1 for phrase, level in levels.items()},
        "topic": {phrase: level == 3 for phrase, level in levels.items() if level > 1},
    }
    phrases = sorted(answers["field"])
    vectors = dict(zip(phrases, embed(phrases), strict=True))
    fitted = {}
    for question, answer in answers.items():
        rows = np.array([[1, *vectors[phrase]] for phrase in sorted(answer)])
        truth = np.array([answer[phrase] for phrase in sorted(answer)])
        balanced = np.where(truth, 0.5 / truth.mean(), 0.5 / (1 - truth.mean()))
        weights = fit_logistic(rows, truth, balanced, np.zeros(rows.shape[1]), PHRASE_PRIOR_STRENGTH)
        fitted[question] = weights.round(2).tolist()
    return fitted


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    (FOLDER / "phrases.json").write_text(json.dumps(fit_phrases()) + "\n")
    (FOLDER / "weights.json").write_text(json.dumps(fit_weights(labelled_pages(Path(sys.argv[1]))), indent=1) + "\n")
