"""Enrich: sentences from the pages and from authorities, which become a concept's sourced definition."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from graphsvc.glossary.advisor import Advisor
from graphsvc.glossary.definitions import Described
from graphsvc.glossary.draft import Draft, Drafts
from graphsvc.glossary.finding import Finding
from graphsvc.glossary.stages.extract import Descriptions

if TYPE_CHECKING:
    from graphsvc.sources.authorities import Lookup

Snippets = dict[str, list[tuple[str, str]]]  # By draft id: sentences, each with its page.


def collect_snippets(drafts: Drafts, descriptions: Descriptions, lookups: "Mapping[str, Lookup]") -> Snippets:
    snippets = {}
    for draft in drafts.values():
        found = {pair for name in draft.names for pair in descriptions.get(name, ())}
        if lookup := lookups.get(draft.label.text):
            found |= {(snippet.text, snippet.url) for snippet in lookup.snippets}
        if found and draft.status != "dropped":
            snippets[draft.id] = sorted(found)
    return snippets


def snippet_finding(draft: Draft, snippets: list[tuple[str, str]]) -> Finding:
    return Finding(draft, "snippets", True, "described", f"{len(snippets)} sentences, from {snippets[0][1]} on")


def add_definitions(drafts: Drafts, snippets: Snippets, advisor: Advisor) -> None:
    described = {}
    for draft in drafts.values():
        sentences = snippets.get(draft.split_from or draft.id, [])
        if draft.split_from:
            # Only a sense's own pages can be trusted to describe that sense.
            pages = {quote.page for candidate in draft.candidates for quote in candidate.quotes}
            sentences = [(sentence, page) for sentence, page in sentences if page in pages]
        if sentences and draft.status != "split":
            labels = (draft.term or draft.label.text, *(label.text for label in draft.alt_labels))
            described[draft.id] = Described(labels, tuple(sentences))
    for key, definition in zip(described, advisor.definitions(list(described.values())), strict=True):
        if definition:
            drafts[key] = replace(drafts[key], definition=definition.text, definition_sources=definition.sources)
