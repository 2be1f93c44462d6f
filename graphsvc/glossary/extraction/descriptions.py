"""Sentences that may say what a term is."""

import re
from collections.abc import Iterator

from graphsvc.glossary.extraction.prose import sentences
from graphsvc.language.normalise import fold, label_key, label_words
from graphsvc.sources.segment import Document

_LONGEST_SENTENCE = 600
_VERB = re.compile(
    r" (?:is|are|refers to|means|studies|deals with|involves|concerns|examines|explores|investigates|focuses on|"
    r"combines|encompasses|applies|seeks to|aims to|can be defined as|ist|befasst sich|beschäftigt sich|untersucht|"
    r"es|estudia|se ocupa|est|étudie) "
)
_AROUND_THE_SUBJECT = re.compile(
    r"^(?:(?:die|der|das|la|el|le) |the (?:field|discipline|study|science) of )?|\s*\([^()]*\)|, (?:or|also) .*,$",
    re.IGNORECASE,
)


def describing_sentences(document: Document, labels: set[str]) -> Iterator[tuple[str, str]]:
    """Pairs of a label and a sentence that has it as its subject."""
    by_key = {label_key(label): label for label in sorted(labels)}
    openings = {label_words(label)[0][:5] for label in labels}
    for block in document.blocks if by_key else ():
        if len(block.text) > 40 and not block.menu and _VERB.search(block.text):
            for sentence in sentences(block.text):
                verb = _VERB.search(sentence, 0, 100)
                if verb and len(sentence) <= _LONGEST_SENTENCE and _has_any(fold(sentence[: verb.start()]), openings):
                    subject = _AROUND_THE_SUBJECT.sub("", sentence[: verb.start()])
                    if label := by_key.get(label_key(subject)):
                        yield label, sentence


def _has_any(text: str, parts: set[str]) -> bool:
    return any(part in text for part in parts)
