"""The addresses still to visit, best first."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from heapq import heappop, heappush, nlargest
from math import log1p

from graphsvc.sources.addresses import host_of

# A round is chosen before any of it is fetched, so which pages are taken does not depend on which host answers first.
ROUND = 16
ROUND_PER_HOST = 4
CROWDING = 1.0


@dataclass(frozen=True, slots=True, order=True)
class Lead:
    cost: float  # Lower is better.
    depth: int
    url: str


class Frontier:
    def __init__(self) -> None:
        self._queues: defaultdict[str, list[Lead]] = defaultdict(list)
        self._best: dict[str, float] = {}
        self._taken: set[str] = set()
        self._taken_from: Counter[str] = Counter()

    def __len__(self) -> int:
        return len(self._best)

    def add(self, url: str, promise: float, depth: int) -> None:
        if url not in self._taken and promise > self._best.get(url, float("-inf")):
            self._best[url] = promise
            heappush(self._queues[host_of(url)], Lead(-promise, depth, url))

    def close(self, url: str) -> None:
        self._taken.add(url)
        self._best.pop(url, None)

    def next_round(self, most: int) -> list[Lead]:
        hosts = nlargest(ROUND, filter(self._has_lead, list(self._queues)), key=self._rank)
        chosen: list[Lead] = []
        share: Counter[str] = Counter()
        while hosts and len(chosen) < min(most, ROUND):
            host = max(hosts, key=self._rank)
            chosen.append(heappop(self._queues[host]))
            self.close(chosen[-1].url)
            self._taken_from[host] += 1
            share[host] += 1
            if share[host] == ROUND_PER_HOST or not self._has_lead(host):
                hosts.remove(host)
        return chosen

    def _has_lead(self, host: str) -> bool:
        queue = self._queues[host]
        while queue and queue[0].url in self._taken:
            heappop(queue)
        return bool(queue)

    def _rank(self, host: str) -> tuple[float, str]:
        """Each page of a host makes its next one less likely to name something new."""
        return -self._queues[host][0].cost - CROWDING * log1p(self._taken_from[host]), host
