"""The things that claims speak of, with every glossary concept that each might be."""

from collections.abc import Iterator, Sequence

from graphsvc.claims.packs import Json
from graphsvc.language.normalise import label_key
from graphsvc.language.statements import Phrase, Sentence, Word
from graphsvc.language.vocabulary import Vocabulary

SURE = 0.7  # Below this, the best match leaves a new instance open.
_CONFIDENCE = {"label_exact": 0.9, "alias_match": 0.75, "label_within": 0.5}
_LONGEST_LABEL = 7


def glossary_matches(sentence: Sentence, phrase: Phrase, glossaries: Sequence[Vocabulary]) -> list[Json]:
    """Best first. The senses of one label share its confidence, so none is chosen in silence."""
    words = [word for place, word in enumerate(phrase.words) if place or word.dep != "det"]
    matches: dict[str, Json] = {}
    taken: set[Word] = set()
    for part in _parts(words) if glossaries else ():
        if taken.intersection(part):
            continue
        text = sentence.spell(part)
        entries = {entry.id: entry for glossary in glossaries for entry in glossary.find(text)}
        taken.update(part if entries else ())
        for entry in entries.values():
            exact = "label_exact" if label_key(entry.label) == label_key(text) else "alias_match"
            basis = exact if len(part) == len(words) else "label_within"
            confidence = round(_CONFIDENCE[basis] / len(entries), 2)
            match = {"instance_id": entry.id, "label": entry.label, "confidence": confidence, "match_basis": basis}
            matches.setdefault(entry.id, match)
    return sorted(matches.values(), key=lambda match: (-match["confidence"], match["instance_id"]))


def _parts(words: list[Word]) -> Iterator[list[Word]]:
    """The whole, then its stretches that end in a noun, longest first."""
    if words and words[-1].pos != "PRON":
        yield words
    for size in range(min(len(words) - 1, _LONGEST_LABEL), 0, -1):
        for first in range(len(words) - size + 1):
            if words[first + size - 1].pos in ("NOUN", "PROPN") and words[first].text[0].isalnum():
                yield words[first : first + size]
