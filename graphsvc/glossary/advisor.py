"""What labels mean: their likely parents, how well a parent fits, their senses and their definitions.

Each answer depends on its question and the backbone alone, never on the other pages, so it is computed once.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property

from pydantic import TypeAdapter

from graphsvc.glossary.choosing import reranked
from graphsvc.glossary.definitions import Definition, Described, define
from graphsvc.glossary.memo import Memo
from graphsvc.glossary.placing import OFFERED
from graphsvc.glossary.senses import Sense, Use, split_senses
from graphsvc.language.placement import Placement, Placer
from graphsvc.language.placement.disciplines import Disciplines
from graphsvc.language.placement.meaning import label_vectors
from graphsvc.language.placement.vectors import cached_embedding
from graphsvc.language.vocabulary import backbone
from graphsvc.llm import Model
from graphsvc.system.workspace import Workspace

_RANK = TypeAdapter(list[tuple[str, float]])
_FIT = TypeAdapter(float)
_SENSES = TypeAdapter(list[Sense])
_DEFINITION: TypeAdapter[Definition | None] = TypeAdapter(Definition | None)


class Advisor:
    def __init__(self, workspace: Workspace, model: Model | None = None) -> None:
        self.embed = cached_embedding(workspace)
        self.memo = Memo(workspace)
        self._model = model

    def parents(self, labels: Sequence[str], contexts: Sequence[str], level: int) -> list[list[Placement]]:
        """The likeliest backbone entries of that level for each label. Only a model reads the contexts."""

        def compute(new: list[str]) -> list[list[tuple[str, float]]]:
            ranks = Placer(backbone(), level, self.embed).rank(new, top=OFFERED)
            return [[(placement.entry.id, placement.score) for placement in rank] for rank in ranks]

        stored = self.memo.each(f"parents at {level}", compute, labels, _RANK)
        ranks = [[Placement(backbone()[entry], score) for entry, score in rank] for rank in stored]
        return reranked(ranks, labels, contexts, backbone(), self._model) if self._model else ranks

    def fits(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """For each label and parent: near 1 in one department, about 0.6 in one college, and else near 0."""

        def compute(new: list[tuple[str, str]]) -> list[float]:
            labels, parents = zip(*new, strict=True)
            discipline = (self._disciplines.of(labels) * self._disciplines.of(parents)).sum(axis=1)
            wording = (label_vectors(labels, self.embed) * label_vectors(parents, self.embed)).sum(axis=1)
            return [round(float(fit), 2) for fit in (0.8 * discipline + 0.7 * wording).clip(0, 1)]

        return self.memo.each("fit", compute, pairs, _FIT)

    def senses(self, uses: Mapping[str, Sequence[Use]]) -> dict[str, list[Sense]]:
        def compute(new: list[tuple[str, Sequence[Use]]]) -> list[list[Sense]]:
            found = split_senses(dict(new), model=self._model, embed=self.embed)
            return [found[label] for label, _ in new]

        asked = list(uses.items())
        answers = compute(asked) if self._model else self.memo.each("senses", compute, asked, _SENSES)
        return dict(zip(uses, answers, strict=True))

    def definitions(self, described: Sequence[Described]) -> list[Definition | None]:
        def compute(new: list[Described]) -> list[Definition | None]:
            return list(map(define(dict(enumerate(new))).get, range(len(new))))

        return self.memo.each("definition", compute, described, _DEFINITION)

    @cached_property
    def _disciplines(self) -> Disciplines:
        return Disciplines(self.embed)
