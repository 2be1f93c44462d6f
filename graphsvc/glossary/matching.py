"""Finding the glossary's concepts in a reference vocabulary."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from graphsvc.glossary.pooling import pool_labels
from graphsvc.language.embeddings import embed
from graphsvc.language.normalise import label_key
from graphsvc.language.placement import Embed
from graphsvc.language.placement.meaning import plain
from graphsvc.language.sameness.blocking import content_words
from graphsvc.language.sameness.forms import form_of
from graphsvc.language.sameness.initials import in_capitals
from graphsvc.language.sameness.refusals import refusal
from graphsvc.language.senses import SenseFinder, Use, listed_senses
from graphsvc.language.vocabulary import Entry, Vocabulary, backbone
from graphsvc.publish.scheme import Match
from graphsvc.system.resources import word_list

log = logging.getLogger(__name__)

_QUALIFIED = re.compile(r"(.+?) \(([^()]+)\)")
_VERY_NEAR = 0.88
_NEAR = 0.8  # Enough where the reference gives the label as an alternative.
_STEM_LENGTH = 5


def match_concepts(
    labels_by_id: Mapping[str, Sequence[str]],
    reference: Vocabulary,
    ancestors_by_id: Mapping[str, Sequence[str]] | None = None,
    embed: Embed = embed,
) -> dict[str, tuple[Match, ...]]:
    """The matches of each concept, from its labels (the preferred first) and its ancestors' (the parent first).

    A match is exact only where the labels are the same for a reason that `dedupe` accepts, and no other concept or
    entry has an equal claim.
    """
    entries = [entry for entry in reference if entry.iri]
    if len(entries) < len(reference):
        log.warning(
            "%d concepts of the reference have no IRI, so nothing is matched to them. In CSV, add an `iri` column.",
            len(reference) - len(entries),
        )
    if not entries or not labels_by_id:
        return dict.fromkeys(labels_by_id, ())
    matcher = _Matcher(reference, entries, [label for labels in labels_by_id.values() for label in labels], embed)
    matches = {
        concept: matcher.matches(labels, (ancestors_by_id or {}).get(concept, ())) if labels else []
        for concept, labels in labels_by_id.items()
    }
    # An exact match is transitive: two concepts with the same one would be one concept.
    claims = Counter(match.iri for own in matches.values() for match in own if match.relation == "exact")
    return {
        concept: tuple(_merely_close(match) if claims[match.iri] > 1 else match for match in own)
        for concept, own in matches.items()
    }


class _Matcher:
    def __init__(self, reference: Vocabulary, entries: list[Entry], labels: list[str], embed: Embed) -> None:
        self._reference, self._entries, self._embed = reference, entries, embed
        names = {_unqualified(label)[0] for label in (*labels, *(entry.label for entry in entries))}
        spelled_out = dict.fromkeys((name for name in names if not in_capitals(name)), 1)
        self._canonical = pool_labels(spelled_out, vocabularies=[backbone()]).canonical
        self._by_canonical = defaultdict(list)
        for entry in entries:
            name = _unqualified(entry.label)[0]
            self._by_canonical[self._canonical.get(name, name)].append(entry)
        self._vectors = embed([plain(entry.label) for entry in entries])
        wanted = sorted(set(labels))
        self._label_vectors = dict(zip(wanted, embed([plain(label) for label in wanted]), strict=True))

    def matches(self, labels: Sequence[str], ancestors: Sequence[str]) -> list[Match]:
        preferred, qualifier = _unqualified(labels[0])
        context = (*qualifier, *ancestors)
        # An acronym alone shows nothing: it stands for other things elsewhere.
        names = [preferred, *(_unqualified(label)[0] for label in labels[1:] if not in_capitals(label))]
        same = {e for name in names for e in self._by_canonical.get(self._canonical.get(name, name), ())}
        if not qualifier and label_key(preferred) not in listed_senses():
            # Brackets that mark no sense mark a part: quantum field theory (low energy).
            same = {entry for entry in same if not _unqualified(entry.label)[1]}
        if senses := self._agreeing(preferred, context, same):
            # Of a field and its namesake below it, the upper one is the field.
            best = [entry for entry in senses if senses.keys().isdisjoint(self._reference.ancestors(entry))]
            if len(best) == 1 and senses[best[0]]:
                return [Match(best[0].iri, best[0].label, "exact", 0.95)]
            return [Match(entry.iri, entry.label, "close", 0.7) for entry in best]
        near = self._agreeing(preferred, context, self._nearest(labels[0], names) - same)
        return [Match(entry.iri, entry.label, "close", 0.7) for entry in near]

    @cached_property
    def _senses(self) -> SenseFinder:
        return SenseFinder(self._embed)

    def _agreeing(self, label: str, context: tuple[str, ...], entries: set[Entry]) -> dict[Entry, bool]:
        """The entries that do not have another sense of the label, each with whether that is certain."""
        agreeing = {}
        for entry in sorted(entries, key=lambda entry: entry.id):
            theirs = (*_unqualified(entry.label)[1], *(above.label for above in self._reference.ancestors(entry)))
            if not context or not theirs:
                agreeing[entry] = label_key(label) not in listed_senses() and not in_capitals(label)
            elif len(self._senses.senses(label, [Use(own[0], own[1:]) for own in (context, theirs)])) == 1:
                agreeing[entry] = True
        return agreeing

    def _nearest(self, label: str, names: list[str]) -> set[Entry]:
        """An alternative label is not enough: many vocabularies use them for keywords and narrower terms."""
        likeness = self._vectors @ self._label_vectors[label]
        entry = self._entries[int(likeness.argmax())]
        named = any(entry in self._reference.find(name) for name in names)
        near = likeness.max() >= (_NEAR if named else _VERY_NEAR) and (named or _stems(label) == _stems(entry.label))
        return {entry} if near and not refusal(form_of(label), form_of(entry.label)) else set()


def _unqualified(label: str) -> tuple[str, tuple[str, ...]]:
    """The name, and its qualifier if it has one. An acronym in brackets is part of the name."""
    match = _QUALIFIED.fullmatch(label)
    return (match[1], (match[2],)) if match and form_of(label).qualifier else (label, ())


def _stems(label: str) -> set[str]:
    """A further word makes a label narrower, however near its vector: breast cancer biology."""
    words = content_words(form_of(label).plain)
    return {word[:_STEM_LENGTH] for word in words if word not in word_list("placement/empty-words")}


def _merely_close(match: Match) -> Match:
    return replace(match, relation="close", confidence=min(match.confidence, 0.7))
