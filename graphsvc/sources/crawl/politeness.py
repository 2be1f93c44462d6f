"""What a site's robots.txt allows, by RFC 9309, and when a host may next be asked."""

import asyncio
import re
import time
from dataclasses import dataclass, field, replace

from protego import Protego

from graphsvc.sources.crawl.network import AGENT
from graphsvc.sources.crawl.visits import Visit
from graphsvc.sources.pages.bodies import as_utf8
from graphsvc.sources.snapshots import Snapshots

LONGEST_WAIT_SECONDS = 120
FAILURES_IN_A_ROW = 5
TOO_MANY_REDIRECTS = "too many redirects"
_AGENT_LINE = re.compile(r"\s*user[- ]?agent\b[\s:]*([^#]*)", re.IGNORECASE)
_OUR_TOKEN = re.compile(rf"(?:^|[,\s*]){AGENT}(?![\w-])", re.IGNORECASE)


@dataclass(frozen=True)
class Robots:
    rules: Protego
    barred: Visit | None  # What every address gets, if the file may be there and cannot be read.

    @classmethod
    def of(cls, visit: Visit, snapshots: Snapshots) -> "Robots":
        text = as_utf8(snapshots.get(visit.sha256)).decode() if visit.sha256 else ""
        is_absent = visit.fault == TOO_MANY_REDIRECTS or (visit.fault.startswith("HTTP") and not visit.passing)
        fault = "" if is_absent else visit.fault.replace("HTTP", "robots.txt gave HTTP")
        barred = replace(visit, fault=fault) if fault else None
        return cls(Protego.parse("\n".join(map(_with_exact_agent, text.splitlines()))), barred)


def _with_exact_agent(line: str) -> str:
    """Protego takes a group for any start of our name as ours, and one for our name and version as another's."""
    if not (named := _AGENT_LINE.match(line)):
        return line
    agent = AGENT if _OUR_TOKEN.search(named[1]) else "*" if "*" in named[1].replace(",", " ").split() else "another"
    return f"User-agent: {agent}"


@dataclass
class Pace:
    """One request at a time, and a pause after each."""

    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    crawl_delay: float = 0
    last_answer: float = float("-inf")
    not_before: float = float("-inf")
    failures: int = 0

    async def wait(self, delay: float, deadline: float) -> bool:
        """False for a host that is down, or that asks for a longer pause than this run can give."""
        now = time.monotonic()
        start = max(now, self.not_before, self.last_answer + max(delay, self.crawl_delay))
        if self.failures >= FAILURES_IN_A_ROW or start > deadline or start - now > max(delay, LONGEST_WAIT_SECONDS):
            return False
        await asyncio.sleep(start - now)
        return True

    def is_too_slow(self, delay: float) -> bool:
        return self.crawl_delay > max(delay, LONGEST_WAIT_SECONDS)

    def pause(self, seconds: float) -> None:
        self.not_before = max(self.not_before, time.monotonic() + seconds)
