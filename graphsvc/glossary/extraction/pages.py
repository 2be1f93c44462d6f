"""Extraction over many pages, on all cores or a cluster."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from graphsvc.glossary.extraction.excerpts import excerpted
from graphsvc.glossary.extraction.kinds import unread_parts
from graphsvc.glossary.extraction.local import Reading, page_terms, read_page
from graphsvc.glossary.extraction.mention import PageTerms
from graphsvc.sources.pages.page import Page, SetAside
from graphsvc.sources.pages.segment import segment
from graphsvc.sources.workers import map_chunks
from graphsvc.system.collector import rare_collections

if TYPE_CHECKING:
    from graphsvc.llm import Model

Result = TypeVar("Result")


def extract_pages(
    pages: Iterable[Page | SetAside],
    *,
    model: "Model | None" = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Iterator[PageTerms | SetAside]:
    """One result for each page, in order, with every mention of confidence `DOUBTFUL` or more."""
    if model is not None:
        from graphsvc.glossary.extraction.asking import EXTRACT, with_answers

        if model.wanted(0, EXTRACT):
            read = partial(_each_page, partial(excerpted, every_block=model.wanted(1, EXTRACT)))
            return with_answers(map_chunks(read, pages, workers=workers, scheduler=scheduler), model)
    return map_chunks(partial(_each_page, page_terms), pages, workers=workers, scheduler=scheduler)


def _each_page(finish: Callable[[Reading], Result], pages: list[Page | SetAside]) -> list[Result | SetAside]:
    results: list[Result | SetAside] = []
    with rare_collections():
        for page in pages:
            if isinstance(page, SetAside):
                results.append(page)
            else:
                document = segment(page, unread_parts(page))
                results.append(document if isinstance(document, SetAside) else finish(read_page(page, document)))
    return results
