"""Reading fields with no model: the seed's signal phrases, clauses, negation and embeddings."""

from collections.abc import Sequence

from graphsvc.rubric.fields import Field, Reading
from graphsvc.rubric.signals.choices import ChoiceReader, NumberReader
from graphsvc.rubric.signals.meaning import Meanings
from graphsvc.rubric.signals.opinions import OpinionReader, poles
from graphsvc.rubric.signals.wording import wording_of
from graphsvc.system.progress import tracked


def read_signals(texts: Sequence[str], fields: Sequence[Field]) -> list[dict[str, Reading]]:
    """A text's readings do not depend on the other texts."""
    meanings = Meanings()
    opinions = OpinionReader([field for field in fields if poles(field)], meanings)
    others = {
        field.name: ChoiceReader(field, meanings) if field.values else NumberReader(field)
        for field in fields
        if not poles(field)
    }
    results = []
    for text in tracked(texts, "Reading items", len(texts)):
        wording = wording_of(text)
        read = opinions.read(wording) | {name: reader.read(wording) for name, reader in others.items()}
        results.append({field.name: read[field.name] for field in fields})
    return results
