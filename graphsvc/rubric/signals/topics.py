"""Which opinion field a word speaks of."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache

from graphsvc.language.embeddings import Vectors
from graphsvc.rubric.fields import Field
from graphsvc.rubric.signals.meaning import Meanings
from graphsvc.rubric.signals.wording import Phrases, Wording, is_content, stem, wording_of

_NEAR = 0.5
_NEAREST = 3


class Topics:
    """A field's own words are in its name, `about` and signals, and in no other field's."""

    def __init__(self, fields: Sequence[Field], general: set[str], meanings: Meanings) -> None:
        self._meanings, self._general = meanings, general
        self._about = Phrases((phrase, field.name) for field in fields for phrase in field.about)
        words = {field.name: _words(field) for field in fields}
        shared = Counter(key for own in words.values() for key in set(map(stem, own)))
        self._words = {
            name: [word for word in own if shared[stem(word)] == 1 and stem(word) not in general]
            for name, own in words.items()
        }
        self._named = {stem(word): f.name for f in fields for word in _content(f.name) if word in self._words[f.name]}
        # A field such as SENTIMENT has no topic: the whole text speaks of it.
        self.boundless = [field.name for field in fields if not field.about and not _content(field.name)]
        self._field_of = lru_cache(None)(self._nearest)

    def of(self, wording: Wording) -> tuple[list[dict[str, bool]], set[int]]:
        """For each clause, the fields that it names (True) or hints at (False); and which words are in `about`."""
        topics: list[dict[str, bool]] = [{} for _ in wording.clauses]
        taken: set[int] = set()
        for hit in self._about.find(wording):
            topics[hit.clause][hit.meaning] = True
            taken.update(hit.span)
        for index, (word, key, place) in enumerate(zip(wording.words, wording.stems, wording.places, strict=True)):
            if key in self._named:
                topics[place][self._named[key]] = True
            elif (
                index not in taken and is_content(word) and key not in self._general and (name := self._field_of(word))
            ):
                topics[place].setdefault(name, False)
        return topics, taken

    def _nearest(self, word: str) -> str:
        vector = self._meanings.of(word)
        closest = {name: sorted(rows @ vector)[-_NEAREST:] for name, rows in self._vectors.items() if len(rows)}
        closeness = {name: (cosines[-1] + sum(cosines) / len(cosines)) / 2 for name, cosines in closest.items()}
        name = max(closeness, key=closeness.__getitem__, default="")
        return name if name and closeness[name] >= _NEAR else ""

    @cached_property
    def _vectors(self) -> dict[str, Vectors]:
        return {name: self._meanings.rows(words) for name, words in self._words.items()}


def _content(phrase: str) -> list[str]:
    return [word for word in wording_of(phrase).words if is_content(word)]


def _words(field: Field) -> list[str]:
    phrases = [field.name, *field.about, *(phrase for own in field.signals.values() for phrase in own)]
    return sorted({word for phrase in phrases for word in _content(phrase)})
