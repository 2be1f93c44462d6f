"""An address's content: from a fresh snapshot, else from the site if it allows, else from an old snapshot."""

import asyncio
import time
from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from graphsvc.sources.addresses import Site, host_of, normal_url, origin_of
from graphsvc.sources.crawl.network import AGENT, PRIVATE, Client, Network, NoAnswerError, Response
from graphsvc.sources.crawl.politeness import TOO_MANY_REDIRECTS, Pace, Robots
from graphsvc.sources.crawl.settings import CrawlSettings
from graphsvc.sources.crawl.visits import Visit, Visits
from graphsvc.sources.pages.bodies import BINARY, DAMAGED, MAX_PAGE_BYTES, UnusableError, charset_of, fault_of
from graphsvc.sources.snapshots import Snapshots
from graphsvc.system.headers import retry_after

DAY = 86400
MAX_REDIRECTS = 5
MAX_SITEMAP_BYTES = 50 * 1024**2  # The sitemap protocol's own limit.
CONNECTIONS_PER_SITE = 4
NOT_FETCHED = "not fetched"
DISALLOWED = "disallowed by robots.txt"
LONG_DELAY = "robots.txt asks for a long Crawl-delay"
LEAVES_SITE = "redirects to another site"
_REDIRECTS = (301, 302, 303, 307, 308)
_BUSY = (408, 429, 502, 503, 504)


@dataclass(frozen=True)
class Session:
    """What the crawls of one run share."""

    settings: CrawlSettings
    snapshots: Snapshots
    visits: Visits
    network: Network
    offline: bool
    paces: defaultdict[str, Pace] = field(default_factory=lambda: defaultdict(Pace))


class Fetcher:
    def __init__(self, site: Site, session: Session) -> None:
        self._site, self._session, self._settings = site, session, session.settings
        self._client = Client(
            session.network, host_of(site.start), self._settings.timeout_seconds, self._settings.contact
        )
        self._connections = asyncio.Semaphore(CONNECTIONS_PER_SITE)
        self._visits: dict[str, asyncio.Task[Visit]] = {}
        self._robots: dict[str, Robots] = {}
        self.deadline = time.monotonic() + self._settings.max_minutes * 60
        self.stale: set[str] = set()  # Addresses whose old snapshot stood in for the site.

    async def follow(self, url: str, kind: str = "page") -> Visit:
        """The visit at the end of the redirects. `kind` is page, sitemap or robots."""
        for _ in range(MAX_REDIRECTS + 1):
            robots = None if kind == "robots" else await self.robots(url)
            if robots and not robots.rules.can_fetch(url, AGENT):
                return Visit(url, 0, fault=DISALLOWED)
            if url not in self._visits:
                self._visits[url] = asyncio.create_task(self._visit(url, kind, robots.barred if robots else None))
            visit = await self._visits[url]
            if not visit.location:
                return visit
            if robots and not self._site.holds(visit.location):  # A robots.txt may lie on any host.
                return replace(visit, fault=LEAVES_SITE)
            url = visit.location
        return Visit(url, 0, fault=TOO_MANY_REDIRECTS)

    async def robots(self, url: str) -> Robots:
        origin = origin_of(url)
        if origin not in self._robots:
            robots = Robots.of(await self.follow(f"{origin}/robots.txt", "robots"), self._session.snapshots)
            pace = self._session.paces[host_of(url)]
            pace.crawl_delay = max(pace.crawl_delay, robots.rules.crawl_delay(AGENT) or 0)
            self._robots[origin] = robots
        return self._robots[origin]

    @property
    def crawl_delay(self) -> float:
        """The longest that a host of the site asks for."""
        return max((self._session.paces[host_of(origin)].crawl_delay for origin in self._robots), default=0)

    async def _visit(self, url: str, kind: str, barred: Visit | None) -> Visit:
        last = self._last_whole(url)
        days = min(self._settings.ttl_days, 1) if kind == "robots" else self._settings.ttl_days
        if self._session.offline:
            return last or Visit(url, 0, fault=NOT_FETCHED, passing=True)
        if last and not last.passing and 0 <= time.time() - last.checked < days * DAY:
            return last
        visit = replace(barred, url=url) if barred else await self._ask(url, kind, last)
        if visit.passing and last and not last.passing:
            if last.sha256 and kind == "page":
                self.stale.add(url)
            return last
        if visit.fault not in (NOT_FETCHED, LONG_DELAY):
            self._session.visits.record(url, [visit])
        return visit

    def _last_whole(self, url: str) -> Visit | None:
        last = self._session.visits.last(url)
        return None if last and last.sha256 and not self._session.snapshots.holds(last.sha256) else last

    async def _ask(self, url: str, kind: str, last: Visit | None) -> Visit:
        pace = self._session.paces[host_of(url)]
        fault = unasked = LONG_DELAY if pace.is_too_slow(self._settings.delay_seconds) else NOT_FETCHED
        async with pace.turn:
            for attempt in range(self._settings.retries + 1):
                if not await pace.wait(self._settings.delay_seconds, self.deadline):
                    break
                try:
                    response = await self._request(url, kind, last)
                except UnusableError as error:
                    if kind == "robots" and str(error) != PRIVATE:
                        return Visit(url, time.time(), fault=f"robots.txt cannot be read: {error}", passing=True)
                    return Visit(url, time.time(), fault=str(error), passing=str(error) == DAMAGED)
                except NoAnswerError as error:
                    fault = str(error)
                else:
                    if response.status not in _BUSY:
                        pace.failures = 0
                        return self._understood(url, kind, response, last)
                    fault = f"HTTP {response.status}"
                    pace.pause(retry_after(response.headers.get("retry-after", ""), time.time()))
                finally:
                    pace.last_answer = time.monotonic()
                pace.pause(self._settings.delay_seconds * 2**attempt)
            pace.failures += fault != unasked
        return Visit(url, time.time(), fault=fault, passing=True)

    async def _request(self, url: str, kind: str, last: Visit | None) -> Response:
        validators = {"If-None-Match": last.etag, "If-Modified-Since": last.last_modified} if last else {}
        headers = {name: value for name, value in validators.items() if value and value.isascii()}
        limits = {"page": self._settings.max_page_mb * 1024**2, "robots": MAX_PAGE_BYTES, "sitemap": MAX_SITEMAP_BYTES}
        async with self._connections:
            response = await self._client.get(url, headers, int(limits[kind]), html_only=kind == "page")
        if kind == "robots" and fault_of(response.body) == BINARY:
            raise UnusableError(BINARY)
        return response

    def _understood(self, url: str, kind: str, response: Response, last: Visit | None) -> Visit:
        now, headers = time.time(), response.headers
        if response.status == 304 and last and last.sha256:
            return replace(last, checked=now)
        if response.status in _REDIRECTS and (location := normal_url(headers.get("location") or "mailto:", url)):
            return Visit(url, now, location=location)
        if response.status != 200:
            # A block or an outage is no sign that a page is gone.
            gone = response.status in ((204, *range(400, 500)) if kind == "robots" else (404, 410))
            return Visit(url, now, fault=f"HTTP {response.status}", passing=not gone)
        sha256 = self._session.snapshots.put(response.body)
        first_seen = last.fetched_at if last and last.sha256 == sha256 else None
        return Visit(
            url,
            now,
            sha256,
            fetched_at=first_seen or datetime.now(UTC).isoformat(timespec="seconds"),
            charset=charset_of(headers.get("content-type", "")),
            etag=headers.get("etag", ""),
            last_modified=headers.get("last-modified", ""),
        )
