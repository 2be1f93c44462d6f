"""The evidence for and against each sighting, as named numbers that weights add up."""

import math
from collections import Counter
from functools import lru_cache

from graphsvc.glossary.extraction.cues import UNIT_CUES, address_parts, page_cues
from graphsvc.glossary.extraction.lexicon import MEMO_SIZE, SCHOLARLY, Word, is_listed_phrase, listed, word_kind
from graphsvc.glossary.extraction.meaning import Meanings
from graphsvc.glossary.extraction.phrase import TEACHING_UNITS, Phrase
from graphsvc.glossary.extraction.sightings import Form, Sighting
from graphsvc.glossary.extraction.splitting import is_adjective
from graphsvc.sources.segment import Document

Features = dict[str, float]
_IN_LISTS = (Form.LINE, Form.LEAD, Form.LISTED)
_LONGEST_ENTRY = 80


class PageFeatures:
    """What a page says of its sightings. Those that depend on a phrase's meaning are worked out apart, and last."""

    def __init__(self, document: Document, url: str) -> None:
        self._document = document
        self._cues = {f"page of {_merged(cue)}": 1.0 for cue in sorted(page_cues(document, url))}
        self._institution = {word for word in address_parts(url)[0][-3:-1] if word and word_kind(word) == Word.UNKNOWN}
        self._entries_by_shape = Counter([block.shape for block in document.blocks if len(block.text) < _LONGEST_ENTRY])

    def of_form(self, sighting: Sighting) -> Features:
        phrase, block, form = sighting.phrase, sighting.block, sighting.form
        features = _of_words(phrase, self._document.language == "en") | {f"form {form}": 1}
        if not self._institution.isdisjoint(phrase.words):
            features["names the institution"] = 1
        if form == Form.AFFILIATION:
            is_short = len(block.text) < 120
            features |= {"affiliation in a short line": is_short, "affiliation with a new name": not phrase.levels}
            return features | {"under courses": sighting.cue == "courses"}
        if form == Form.TITLE:
            if not phrase.unit:
                features |= {"title names a department": 1} if min(phrase.levels, default=2) < 2 else self._cues
            return features
        if sighting.cue:
            features[f"under {_merged(sighting.cue)}"] = 1
        if block.menu:
            return features | {"in a menu": 1}
        if form not in _IN_LISTS and sighting.cue == "research":
            features["stated interests"] = min(len(sighting.company), 3) / 3
        is_joint = " with " in phrase.name and sighting.cue != "research"
        return features | self._cues | {"joint degree": is_joint, "form control": block.tag == "label"}

    def of_meaning(self, sightings: list[Sighting], meanings: Meanings) -> list[Features]:
        """A list whose items are mostly fields is a list of fields."""

        def fieldness(phrase: Phrase | None) -> float:
            return _fieldness(phrase, meanings.of(phrase).field) if phrase else 0

        companies = {id(one.company): one.company for one in sightings}
        fields_by_company = {key: sum(map(fieldness, company)) for key, company in companies.items()}
        shapes = {
            one.block.position: one.block.shape
            for one in sightings
            if one.form in _IN_LISTS and fieldness(one.phrase) > 0.5
        }
        fields_by_shape = Counter(shapes.values())
        found = []
        for one in sightings:
            block, others = one.block, len(one.company) - 1
            features = {"sounds like a field": _log_odds(meanings.of(one.phrase).field) / 3}
            features["fields in its list"] = _majority(
                fields_by_company[id(one.company)] - fieldness(one.phrase), others
            )
            if one.form in _IN_LISTS and not block.menu:
                alike = self._entries_by_shape[block.shape] - 1
                features["fields of its shape"] = _majority(
                    fields_by_shape[block.shape] - (block.position in shapes), alike
                )
                features["alone"] = alike < 1 and others < 1
                features["under a field"] = block.above in shapes or fieldness(one.lead) > 0.5
            elif one.form in (Form.PROSE, Form.NARROWING) and block.above in shapes:
                features["prose that describes a field"] = self._document.blocks[block.above].rank != 1
            found.append(features)
        return found


def _merged(cue: str) -> str:
    return "units" if cue in UNIT_CUES else cue


def _majority(fields: float, others: int) -> float:
    """From -1 to 1, and nearer 0 for a short list."""
    return (2 * min(max(fields, 0), others) - others) / (others + 2) if others > 0 else 0


def _log_odds(probability: float) -> float:
    probability = min(max(probability, 0.02), 0.97)
    return math.log(probability / (1 - probability))


@lru_cache(MEMO_SIZE)
def _fieldness(phrase: Phrase, by_meaning: float) -> float:
    if phrase.unit in TEACHING_UNITS:
        return max(by_meaning, 0.8)
    return 0.5 if is_listed_phrase(phrase.name, "offices") else by_meaning


def _is_name(phrase: Phrase) -> bool:
    first = phrase.words[0]
    is_plain = word_kind(first) == Word.UNKNOWN and not is_adjective(first) and not first.endswith("ing")
    return not phrase.scholarly or (is_plain and not phrase.has_discipline and len(phrase.words[-1]) < 6)


@lru_cache(MEMO_SIZE)
def _of_words(phrase: Phrase, is_english: bool) -> Features:
    kinds = [word_kind(word) for word in phrase.words]
    is_new = not phrase.levels
    features: Features = {
        "bias": 1,
        "known": not is_new,
        "scholarly words": phrase.scholarly,
        "has a discipline": phrase.has_discipline,
        "ends in a plain word": is_english and is_new and kinds[-1] not in SCHOLARLY,
        "ends in an adjective": is_english and is_new and is_adjective(phrase.words[-1]),
        "opens with a verb": kinds[0] == Word.UNKNOWN and phrase.words[0].endswith("ing") and len(kinds) > 1,
        "only generic words": is_new and all(kind == Word.GENERIC for kind in kinds),
        "one vague word": is_new and len(kinds) == 1 and not phrase.has_discipline,
        "may be a person": 1 < len(kinds) < 4 and phrase.name.istitle() and not phrase.unit and _is_name(phrase),
        "long": max(len(kinds) - 4, 0) / 2,
        "has a doubtful word": is_new and any(listed(word, "not-heads") for word in phrase.words),
        "also an office": not phrase.unit and is_listed_phrase(phrase.name, "offices"),
        "teaching unit": phrase.unit in TEACHING_UNITS,
        "program": phrase.unit == "program",
        "research unit": phrase.unit not in (None, *TEACHING_UNITS, "program"),
    }
    return {name: value for name, value in features.items() if value}
