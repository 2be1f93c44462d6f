"""A concept's texts as every format gives them."""

import re

from graphsvc.publish.addresses import public_page
from graphsvc.publish.scheme import Concept, Label

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LANGUAGE_TAG = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,8})*")


def clean(text: str) -> str:
    """On one line and trimmed. A character that XML cannot hold shows as U+FFFD, in all formats alike."""
    return text.strip() if text.isprintable() else _NOT_IN_XML.sub("\ufffd", " ".join(text.split()))


def clean_label(label: Label) -> Label:
    text = clean(label.text)
    if label.language == "en" and text == label.text:
        return label
    language = label.language.strip().lower().replace("_", "-")
    return Label(text, language if _LANGUAGE_TAG.fullmatch(language) else "und")


def alt_labels(concept: Concept) -> list[Label]:
    """Each once, and none the same as the preferred label (SKOS S13)."""
    if not concept.alt_labels:
        return []
    preferred = clean_label(concept.label)
    labels = {(label.text, label.language): label for label in map(clean_label, concept.alt_labels) if label.text}
    labels.pop((preferred.text, preferred.language), None)
    return [labels[key] for key in sorted(labels)]


def source_pages(concept: Concept) -> list[str]:
    return sorted({public_page(quote.page) for quote in concept.quotes if quote.page})


def definition_pages(concept: Concept) -> list[str]:
    return sorted({public_page(page) for page in concept.definition_sources if page})
