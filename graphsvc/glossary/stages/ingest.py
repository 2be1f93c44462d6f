"""Ingest: each page of the sources gets a snapshot and a node."""

from collections import Counter
from collections.abc import Iterable

from graphsvc.glossary.stages.work import NothingFoundError, named
from graphsvc.glossary.store.outcomes import Outcome
from graphsvc.glossary.store.pages import Input, StoredPage
from graphsvc.sources.pages.page import GONE, SITE_DOWN, Page, SetAside
from graphsvc.sources.snapshots import Snapshots
from graphsvc.system.ids import content_id


def snapshot(found: Iterable[Page | SetAside], snapshots: Snapshots) -> Input:
    pages = []
    set_aside = []
    for page in found:
        if isinstance(page, SetAside):
            set_aside.append(page)
            continue
        identity = (page.institution, page.file, page.url, snapshots.put(page.body), page.charset)
        pages.append(
            StoredPage(content_id(identity), *identity, page.fetched_at, page.origin or None, page.file_key or None)
        )
    # Two sources may hold the same page.
    distinct = {page.id: page for page in sorted(pages, key=lambda page: (page.id, page.fetched_at or ""))}
    return Input(list(distinct.values()), set_aside)


def with_earlier(given: Input, earlier: Input, add: bool) -> Input:
    """With the earlier pages of each site that is down. With `add`, with all whose place no given one takes."""
    down = {page.institution for page in given.set_aside if page.reason == SITE_DOWN}
    taken = {place for page in given.pages for place in _places(page)}
    # Format 1 did not record where a file came from, so any folder's file of that name takes its place.
    taken |= {(page.institution, page.file, None) for page in given.pages}
    gone = {(page.institution, page.file) for page in given.set_aside if page.reason in GONE}
    kept = [page for page in earlier.pages if (add or page.institution in down) and taken.isdisjoint(_places(page))]
    kept = [page for page in kept if (page.institution, page.file) not in gone]
    files = {(page.institution, page.file) for group in (given.pages, given.set_aside) for page in group}
    set_aside = [page for page in earlier.set_aside if add and (page.institution, page.file) not in files]
    pages = {page.id: page for page in (*kept, *given.pages)}
    return Input([pages[key] for key in sorted(pages)], [*given.set_aside, *set_aside])


def _places(page: StoredPage) -> list[object]:
    """A page is replaced by one of its address, of its name in the same folder, or of the same file."""
    named = (page.institution, page.url) if page.url else (page.institution, page.file, page.origin)
    return [named, *filter(None, [page.file_key])]


def outcome(given: Input) -> Outcome:
    if not given.pages:
        raise NothingFoundError("no page that can be read", given.set_aside)
    return Outcome(
        len(given.pages),
        Counter(page.reason for page in given.set_aside),
        {"institutions": len({page.institution for page in given.pages})},
        named(given.set_aside),
        inputs=content_id([page.id for page in given.pages]),
    )
