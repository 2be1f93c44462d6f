"""Extraction over many pages, on all cores or a cluster."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from graphsvc.glossary.extraction.local import page_terms, read_page
from graphsvc.glossary.mention import PageTerms
from graphsvc.sources.page import Page, SetAside
from graphsvc.sources.segment import segment
from graphsvc.sources.workers import map_chunks

if TYPE_CHECKING:
    from graphsvc.llm import Model


def extract_pages(
    pages: Iterable[Page | SetAside],
    *,
    model: "Model | None" = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Iterator[PageTerms | SetAside]:
    """One result for each page, in order, with every mention of confidence `DOUBTFUL` or more."""
    return map_chunks(_extract_chunk, pages, workers=workers, scheduler=scheduler)


def _extract_chunk(pages: list[Page | SetAside]) -> list[PageTerms | SetAside]:
    return [_extract(page) if isinstance(page, Page) else page for page in pages]


def _extract(page: Page) -> PageTerms | SetAside:
    document = segment(page)
    return document if isinstance(document, SetAside) else page_terms(read_page(page, document))
