"""Putting a page's doubtful excerpts to a language model."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from pydantic import BaseModel, Field

from graphsvc.glossary.extraction.excerpts import Excerpted, Line
from graphsvc.glossary.extraction.lexicon import Word, word_kind
from graphsvc.glossary.extraction.mention import PageTerms
from graphsvc.glossary.extraction.model_answers import Claimed, holds, weighed
from graphsvc.language.normalise import label_words
from graphsvc.llm import Model, Task
from graphsvc.sources.pages.page import SetAside
from graphsvc.system.chunks import chunked

_PAGES_AT_ONCE = 1_000


class AnsweredTerm(BaseModel):
    surface: str = Field(min_length=2, max_length=200)
    label: str = Field(min_length=2, max_length=200)
    level: int = Field(ge=0, le=3)
    parent: str | None = None


class Answer(BaseModel):
    terms: list[AnsweredTerm]


def check(question: Mapping[str, Any], answer: Answer) -> None:
    for term in answer.terms:
        if not any(holds(text, term.surface) for text in (question["title"], *question["lines"])):
            raise ValueError(f"surface {term.surface!r} is not in the title or in one line; copy it exactly")
        if not _is_drawn_from(term.label, term.surface):
            raise ValueError(f"label {term.label!r} must use only the words of its surface, in the same language")


EXTRACT = Task("glossary/extract", Answer, check)


def with_answers(pages: Iterable[Excerpted | SetAside], model: Model) -> Iterator[PageTerms | SetAside]:
    for group in chunked(pages, _PAGES_AT_ONCE):
        asked = [_doubtful(page, model) if isinstance(page, Excerpted) else [] for page in group]
        questions = [
            _question(page.terms, excerpt)
            for page, excerpts in zip(group, asked, strict=True)
            if isinstance(page, Excerpted)
            for excerpt in excerpts
        ]
        answers = iter(model.ask(EXTRACT, questions))
        for page, excerpts in zip(group, asked, strict=True):
            replies = [(excerpt, _claims(answer)) for excerpt in excerpts if (answer := next(answers))]
            yield weighed(page, replies) if isinstance(page, Excerpted) else page


def _doubtful(page: Excerpted, model: Model) -> list[tuple[Line, ...]]:
    return [lines for lines in page.excerpts if model.wanted(min(line.confidence for line in lines), EXTRACT)]


def _question(page: PageTerms, excerpt: tuple[Line, ...]) -> dict[str, object]:
    """An outline. A menu goes without its page's name, so that all the pages of a site share one question."""
    lines: list[str] = []
    path: tuple[str, ...] = ()
    for line in excerpt:
        for depth, heading in enumerate(line.headings):
            if path[: depth + 1] != line.headings[: depth + 1]:
                lines.append(">" * depth + heading)
        lines.append(">" * len(line.headings) + line.text)
        path = (*line.headings, line.text)
    if excerpt[0].in_menu:
        return {"title": "Site menus", "address": page.institution, "lines": lines}
    return {"title": page.title, "address": page.url, "lines": lines}


def _claims(answer: Answer) -> list[Claimed]:
    return [Claimed(term.surface, term.label, term.level, term.parent) for term in answer.terms]


def _is_drawn_from(label: str, surface: str) -> bool:
    """A word may change its ending, as when a dental school gives dentistry, and "science" may complete a name."""
    stems = {word[:3] for word in label_words(surface)}
    own = [word for word in label_words(label) if word_kind(word) != Word.JOINING]
    new = [word for word in own if word[:3] not in stems]
    return len(new) < len(own) and all(word in ("science", "sciences", "medicine", "studies") for word in new)
