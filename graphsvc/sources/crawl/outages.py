"""Telling a site that has changed from one that is down but still answers, as behind a maintenance notice."""

import logging
import re
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from graphsvc.language.analyser import words
from graphsvc.sources.addresses import Site
from graphsvc.sources.crawl.fetcher import DAY, DISALLOWED, Session
from graphsvc.sources.crawl.visits import Visit
from graphsvc.sources.crawl.walk import Walk
from graphsvc.sources.pages.page import GONE, Page
from graphsvc.sources.pages.segment import Document, segment
from graphsvc.system.ids import content_id
from graphsvc.system.resources import word_lines

log = logging.getLogger(__name__)

COLLAPSE = 4  # A site or a page that shrinks to less than one part in this many is in doubt.
NOTICE_WORDS = 100
_VARYING = re.compile(r"\S*[\d/]\S*")  # A notice may give the time, a request's number or the address.


@dataclass(frozen=True)
class _Content:
    """What a page says outside its menus."""

    text: str
    headings: frozenset[str]
    is_brief: bool

    @classmethod
    def of(cls, visit: Visit, session: Session) -> "_Content":
        document = segment(Page("", "", "", session.snapshots.get(visit.sha256), visit.charset))
        blocks = [block for block in document.blocks if not block.menu] if isinstance(document, Document) else []
        said = words(_VARYING.sub("", " ".join(block.text for block in blocks)))
        is_brief = len(said) <= NOTICE_WORDS and not any(block.row for block in blocks)
        return cls(" ".join(said), frozenset(block.text for block in blocks if block.rank), is_brief)

    @property
    def is_notice(self) -> bool:
        return self.is_brief and any(f" {phrase} " in f" {self.text} " for phrase in word_lines("crawl/notices"))

    def is_remnant_of(self, earlier: "_Content") -> bool:
        shrank = len(self.text) * COLLAPSE < len(earlier.text)
        return self.is_brief and shrank and bool(earlier.headings) and not self.headings & earlier.headings


def sound_pages(site: Site, walk: Walk, session: Session) -> list[Visit]:
    """The walk's pages, with those of the last sound crawl in place of any that are in doubt.

    What is in doubt is asked for again by the next crawl, and is believed once it has lasted for the days of grace.
    """
    settings, now = session.settings, time.time()
    earlier = session.visits.recall(key := content_id(site.start)) or session.visits.recall(
        content_id(site.start, settings.max_pages, settings.max_depth)  # The key of version 0.1.
    )
    known = {visit.sha256 for visit in earlier}
    notices = {sha for sha, visit in walk.pages.items() if sha not in known and _Content.of(visit, session).is_notice}
    doubted = _doubted(earlier, walk, notices, session)
    reached = {visit.url for visit in walk.pages.values()}
    unreached = [page for page in earlier if page.url not in reached and not _answer(page, walk)]
    if not walk.is_cut_short and len(walk.pages) * COLLAPSE < len(earlier):
        doubted = [page for page in earlier if page.sha256 not in walk.pages and _fault(page, walk) != DISALLOWED]
    elif doubted:
        doubted += unreached  # A page in doubt may have been the only way to them.
    held = [
        replace(page, doubted=page.doubted or now)
        for page in doubted
        if (session.offline or now - (page.doubted or now) < settings.grace_days * DAY)
        and session.snapshots.holds(page.sha256)
    ]
    urls = {page.url for page in held}
    false = {answer.sha256 for page in held if (answer := _answer(page, walk))} - known
    if held or notices == walk.pages.keys():
        false |= notices
    pages = [visit for sha, visit in walk.pages.items() if sha not in false and visit.url not in urls] + held
    if held:
        message = "%s may be down: %d of its pages are missing or show a notice, so their earlier snapshots are used."
        log.warning(message, site.domain, len(held))
    if not session.offline:
        asked = [url for url, visit in walk.answers.items() if visit.sha256 in notices]
        session.visits.expire(
            [*asked, *(url for page in held if _answer(page, walk) for url in (page.asked, page.url))]
        )
        # Lower limits for one run say nothing of the pages beyond them.
        beyond = [page for page in unreached if walk.is_cut_short and page.url not in urls]
        sound = [*(page for page in pages if page.sha256 not in notices), *beyond][: max(len(pages), len(earlier))]
        if sound != earlier:
            session.visits.record(key, sound)
    return pages[: settings.max_pages]


def _doubted(earlier: Sequence[Visit], walk: Walk, notices: set[str], session: Session) -> list[Visit]:
    """Pages that turned into a notice, into next to nothing, or into the same text as another."""
    doubted = []
    alike: dict[str, dict[str, list[Visit]]] = defaultdict(dict)  # Changed pages by their text now, and before.
    unchanged = {page.sha256 for page in earlier if (answer := _answer(page, walk)) and answer.sha256 == page.sha256}
    for page in earlier:
        answer = _answer(page, walk)
        if answer is None or answer.sha256 == page.sha256 or answer.fault in (*GONE, DISALLOWED):
            continue
        if answer.fault or answer.sha256 in notices:
            doubted.append(page)
        elif session.snapshots.holds(page.sha256):
            before, after = _Content.of(page, session), _Content.of(answer, session)
            if after.is_remnant_of(before):
                doubted.append(page)
            elif after.text == before.text:
                alike[content_id(after.text)].setdefault(content_id(before.text), [])
            elif after.is_brief or answer.url == page.url:  # Else pages were joined.
                alike[content_id(after.text)].setdefault(content_id(before.text), []).append(page)
                doubted += [page] if answer.sha256 in unchanged and answer.url == page.url else []
    twins = (page for group in alike.values() if len(group) > 1 for pages in group.values() for page in pages)
    return list(dict.fromkeys([*doubted, *twins]))


def _answer(page: Visit, walk: Walk) -> Visit | None:
    """What this walk got where the page was."""
    return walk.answers.get(page.url) or walk.answers.get(page.asked)


def _fault(page: Visit, walk: Walk) -> str:
    return answer.fault if (answer := _answer(page, walk)) else ""
