"""A glossary as it may leave: through the privacy gate, with clean texts, and in one order."""

import re
from collections.abc import Iterable
from dataclasses import fields, replace
from functools import cache, lru_cache
from operator import attrgetter
from typing import Any, NewType

from graphsvc.language.privacy import public_address, public_text
from graphsvc.publish.addresses import as_iri, namespace, public_page, without_machine_path
from graphsvc.publish.scheme import LANGUAGE_TAG, Concept, Deprecated, Doubt, Label, Quote, Scheme

# Every format and the report take this type alone, so none can get round the gate.
PublicScheme = NewType("PublicScheme", Scheme)

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_DIGEST = re.compile(r"[0-9a-f]{12,}")
_NOT_FROM_PAGES = ("curator", "reference", "backbone")
_TEXTS = [field.name for field in fields(Concept) if isinstance(field.default, str)]


def public_scheme(scheme: Scheme, quotes: bool = True, withheld: bool = False) -> PublicScheme:
    """A caller that writes no `quotes` gets them without their words, which are the most work for the gate."""
    gate = _Gate(quotes)
    by_id = attrgetter("id")
    held_back = (replace(term, label=gate.text(term.label), reason=gate.text(term.reason)) for term in scheme.withheld)
    names = {gate.institution(domain): gate.text(name) for domain, name in sorted(scheme.institution_names.items())}
    public = replace(
        scheme,
        title=_clean(scheme.title),
        description=_clean(scheme.description),
        base_iri=namespace(scheme.base_iri),
        concepts=tuple(map(gate.concept, sorted(scheme.concepts, key=by_id))),
        deprecated=tuple(
            Deprecated(old.id, _label(old.label), _ordered(old.successors))
            for old in sorted(scheme.deprecated, key=by_id)
        ),
        version=_clean(scheme.version),
        publisher=_clean(scheme.publisher),
        license=_clean(scheme.license),
        institution_names=names,
        withheld=tuple(sorted(held_back, key=by_id)) if withheld else (),
    )
    return PublicScheme(public)


def public_doubts(doubts: Iterable[Doubt]) -> list[Doubt]:
    """The weightiest first. A doubted label may be any phrase of a page."""
    return [
        *map(_public_doubt, sorted(doubts, key=lambda doubt: (-doubt.weight, doubt.id, doubt.kind, doubt.other_id)))
    ]


@lru_cache(2**14)  # The workbench asks again after each decision.
def _public_doubt(doubt: Doubt) -> Doubt:
    texts = ("label", "question", "other_label", "quote")
    return replace(doubt, **dict[str, Any]((name, public_text(_clean(getattr(doubt, name)))) for name in texts))


def public_value(text: str) -> str:
    """A text of a build's record, which may be a digest, an address, a file or a reason."""
    if _DIGEST.fullmatch(text):
        return text
    return without_machine_path(public_text(text) if " " in text else public_address(text))


class _Gate:
    """Pages, institutions and quotes recur, so each passes once."""

    def __init__(self, quotes: bool) -> None:
        self.text = cache(lambda text: public_text(_clean(text)))
        self.page = cache(lambda page: _clean(public_page(page)))
        self.institution = cache(lambda name: _clean(public_address(name)))
        self._quote = cache(lambda name, page, text: Quote(self.institution(name), self.page(page), self.text(text)))
        self._quotes = quotes

    def concept(self, concept: Concept) -> Concept:
        label = _label(concept.label)
        alt_labels = _other_labels(concept.alt_labels, label)
        public: dict[str, Any] = {name: _clean(text) for name in _TEXTS if (text := getattr(concept, name))}
        return replace(
            concept,
            **public | self._definition(concept),
            label=label,
            alt_labels=alt_labels,
            hidden_labels=_other_labels(concept.hidden_labels, label, *alt_labels),
            matches=concept.matches
            and tuple(
                replace(match, iri=as_iri(match.iri) or self.page(match.iri), label=_clean(match.label))
                for match in sorted(concept.matches, key=attrgetter("iri", "relation", "confidence", "label"))
            ),
            confidence=round(float(concept.confidence), 3),
            parent_confidence=round(float(concept.parent_confidence), 3),
            institutions=_ordered(map(self.institution, concept.institutions)),
            quotes=tuple([self._quote(q.institution, q.page, q.text if self._quotes else "") for q in concept.quotes]),
        )

    def _definition(self, concept: Concept) -> dict[str, Any]:
        origin = concept.definition_origin
        text = _clean(concept.definition) if origin in _NOT_FROM_PAGES else self.text(concept.definition)
        if not text:
            return {"definition": "", "definition_sources": (), "definition_origin": ""}
        # A reference's IRI names a concept, and must stay as it is to do so.
        sources = ((origin == "reference" and as_iri(one)) or self.page(one) for one in concept.definition_sources)
        return {"definition": text, "definition_sources": _ordered(filter(None, sources))}


def _clean(text: str) -> str:
    """On one line and trimmed. A character that XML cannot hold shows as U+FFFD, in all formats alike."""
    return text.strip() if text.isprintable() else _NOT_IN_XML.sub("\ufffd", " ".join(text.split()))


def _label(label: Label) -> Label:
    text = _clean(label.text)
    if label.language == "en" and text == label.text:
        return label
    language = label.language.strip().lower().replace("_", "-")
    return Label(text, language if LANGUAGE_TAG.fullmatch(language) else "und")


def _other_labels(labels: tuple[Label, ...], *taken: Label) -> tuple[Label, ...]:
    """Each once, and none that the concept has as another kind of label (SKOS S13)."""
    if not labels:
        return ()
    others = {label for label in map(_label, labels) if label.text}.difference(taken)
    return tuple(sorted(others, key=attrgetter("text", "language")))


def _ordered(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(texts)))
