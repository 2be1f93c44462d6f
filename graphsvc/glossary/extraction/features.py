"""The evidence for and against each sighting, as named numbers that the fitted weights add up."""

import math
from collections import Counter
from dataclasses import dataclass

from graphsvc.glossary.extraction.cues import UNIT_CUES, address_parts, page_cues
from graphsvc.glossary.extraction.lexicon import SCHOLARLY, Word, is_listed_phrase, listed, word_kind
from graphsvc.glossary.extraction.meaning import meaning_of
from graphsvc.glossary.extraction.phrase import TEACHING_UNITS, Phrase
from graphsvc.glossary.extraction.sightings import Form, Sighting
from graphsvc.sources.segment import Document

Features = dict[str, float]
_IN_SENTENCES = (Form.PROSE, Form.NARROWING, Form.AFFILIATION)


@dataclass(frozen=True, slots=True)
class _Page:
    document: Document
    cues: frozenset[str]
    institution: frozenset[str]  # The words of its host that are no field's.
    fields_by_shape: Counter[int]
    lines_by_shape: Counter[int]
    field_blocks: frozenset[int]
    fields_by_company: dict[int, float]


def features_of(sightings: list[Sighting], document: Document, url: str) -> list[Features]:
    lines = {
        one.block.position: one.block.shape
        for one in sightings
        if one.form in (Form.LINE, Form.LEAD, Form.LISTED) and _fieldness(one.phrase) > 0.5
    }
    judged = {one.phrase.key for one in sightings}
    companies = {id(one.company): one.company for one in sightings}
    page = _Page(
        document,
        page_cues(document, url),
        frozenset(word for word in address_parts(url)[0][-3:-1] if word and word_kind(word) == Word.UNKNOWN),
        Counter(lines.values()),
        Counter(block.shape for block in document.blocks if len(block.text) < 80 or block.position in lines),
        frozenset(lines),
        {key: sum(_fieldness(one) for one in all_ if one and one.key in judged) for key, all_ in companies.items()},
    )
    return [
        {name: float(value) for name, value in (_of_phrase(one, page) | _of_place(one, page)).items() if value}
        for one in sightings
    ]


def _fieldness(phrase: Phrase) -> float:
    if phrase.unit in TEACHING_UNITS:
        return max(meaning_of(phrase).field, 0.8)
    return 0.5 if is_listed_phrase(phrase.name, "offices") else meaning_of(phrase).field


def _of_phrase(sighting: Sighting, page: _Page) -> Features:
    phrase = sighting.phrase
    field = min(max(meaning_of(phrase).field, 0.02), 0.97)
    kinds = [word_kind(word) for word in phrase.words]
    is_bare = not phrase.unit
    return {
        "bias": 1,
        "sounds like a field": math.log(field / (1 - field)) / 3,
        "known": bool(phrase.levels),
        "scholarly words": phrase.scholarly,
        "has a discipline": phrase.has_discipline,
        "ends in a plain word": kinds[-1] not in SCHOLARLY and page.document.language == "en",
        "only generic words": not phrase.levels and all(kind == Word.GENERIC for kind in kinds),
        "one vague word": len(kinds) == 1 and not phrase.levels and not phrase.has_discipline,
        "may be a person": 1 < len(kinds) < 4 and phrase.name.istitle() and not phrase.scholarly,
        "long": max(len(kinds) - 4, 0) / 2,
        "has a doubtful word": not phrase.levels and any(listed(word, "not-heads") for word in phrase.words),
        "names the institution": not page.institution.isdisjoint(phrase.words),
        "also an office": is_bare and is_listed_phrase(phrase.name, "offices"),
        "teaching unit": phrase.unit in TEACHING_UNITS,
        "program": phrase.unit == "program",
        "research unit": not is_bare and phrase.unit not in (*TEACHING_UNITS, "program"),
    }


def _of_place(sighting: Sighting, page: _Page) -> Features:
    block, form = sighting.block, sighting.form
    features: Features = {f"form {form}": 1}
    if form == Form.AFFILIATION:
        return features | {"affiliation in a short line": len(block.text) < 120}
    if form == Form.TITLE:
        is_bare = not sighting.phrase.unit
        is_department = meaning_of(sighting.phrase).department > 0.5 and bool(sighting.phrase.levels)
        features["title names a department"] = is_bare and is_department
        return features | (_of_page(page) if is_bare and not is_department else {})
    if sighting.cue:
        features[f"under {'units' if sighting.cue in UNIT_CUES else sighting.cue}"] = 1
    others = len(sighting.company) - 1
    fields = max(page.fields_by_company[id(sighting.company)] - _fieldness(sighting.phrase), 0)
    features["fields in its list"] = (2 * min(fields, others) - others) / (others + 1.5) if others > 0 else 0
    if block.menu:
        return features | {"in a menu": 1}
    above = page.document.blocks[block.above] if block.above >= 0 else None
    under_a_field = bool(above and above.position in page.field_blocks)
    if form in _IN_SENTENCES:
        return (
            features
            | _of_page(page)
            | {"prose that describes a field": under_a_field and bool(above and above.rank > 1)}
        )
    alike = page.lines_by_shape[block.shape] - 1
    fields = page.fields_by_shape[block.shape] - (block.position in page.field_blocks)
    features["fields of its shape"] = (2 * fields - alike) / (alike + 2) if alike > 0 else 0
    return (features | _of_page(page)) | {
        "alone": alike < 1 and others < 1,
        "under a field": under_a_field or bool(sighting.lead and _fieldness(sighting.lead) > 0.5),
        "form control": block.tag == "label",
    }


def _of_page(page: _Page) -> Features:
    return {f"page of {'units' if cue in UNIT_CUES else cue}": 1 for cue in sorted(page.cues)}
