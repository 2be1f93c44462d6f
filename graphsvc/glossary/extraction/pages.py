"""Extraction over many pages."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from graphsvc.glossary.mention import Mention, PageTerms
from graphsvc.sources.page import Page, SetAside
from graphsvc.sources.segment import segment

CONFIDENT = 0.5
DOUBTFUL = 0.25
_UNIT = re.compile(r"(College|Faculty|School|Department) of ([\w ,&]{3,60})")


def extract_pages(
    pages: Iterable[Page], *, model: Any = None, workers: int | None = None, scheduler: str | None = None
) -> Iterator[PageTerms | SetAside]:
    return map(_page_terms, pages)


def _page_terms(page: Page) -> PageTerms | SetAside:
    document = segment(page)
    if isinstance(document, SetAside):
        return document
    mentions = []
    for block in document.blocks:
        if unit := _UNIT.fullmatch(block.text):
            label, level = unit[2].lower().replace("&", "and"), int(unit[1] in ("School", "Department"))
            place = (block.text, document.headings(block), block.position, bool(block.menu))
            mentions.append(Mention(label, block.text, level, None, 0.9, document.language, *place, True))
    return PageTerms(page.institution, page.file, page.url, document.title, tuple(mentions), ())
