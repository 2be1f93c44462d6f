"""Personal data in text: identifiers by their form, and people by how a sentence speaks of them."""

from collections.abc import Iterable, Sequence

from graphsvc.language.personal_data.identifiers import PersonalData, find_identifiers, masked, masked_identifiers
from graphsvc.language.personal_data.people import find_people
from graphsvc.language.statements import Sentence, parse_sentences

__all__ = ["PersonalData", "find_identifiers", "find_personal_data", "masked", "masked_identifiers", "personal_data_in"]


def personal_data_in(text: str, sentences: Iterable[Sentence]) -> list[PersonalData]:
    """All that a text holds, in order, for a caller that has parsed it."""
    return sorted({*find_identifiers(text), *(found for sentence in sentences for found in find_people(sentence))})


def find_personal_data(texts: Sequence[str]) -> list[list[PersonalData]]:
    """What each text holds. This loads spaCy, for names; `find_identifiers` alone does not."""
    sentences: list[list[Sentence]] = [[] for _ in texts]
    for number, sentence in parse_sentences(texts):
        sentences[number].append(sentence)
    return [personal_data_in(text, parsed) for text, parsed in zip(texts, sentences, strict=True)]
