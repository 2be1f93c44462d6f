"""The addresses still to visit, best first: by each link's promise, and by what its part of the site has yielded."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from heapq import heappop, heappush
from math import log

from graphsvc.sources.addresses import host_of

# A round is chosen before any of it is fetched, so which pages are taken does not depend on which host answers first.
ROUND = 16
ROUND_PER_HOST = 8
YIELD_WEIGHT = 3.0
PRIOR = 2.0  # In pages: the weight of what was believed before any was seen.

Section = tuple[str, str]  # A host, and a top folder on it.


@dataclass(frozen=True, slots=True, order=True)
class Lead:
    cost: float  # Lower is better.
    depth: int
    url: str


class Frontier:
    def __init__(self) -> None:
        self._queues: defaultdict[Section, list[Lead]] = defaultdict(list)
        self._best: dict[str, float] = {}
        self._closed: set[str] = set()
        self._names: set[str] = set()
        self._asked: Counter[Section | str] = Counter()
        self._fruitful: Counter[Section | str] = Counter()

    def __len__(self) -> int:
        return len(self._best)

    def add(self, url: str, promise: float, depth: int) -> None:
        if url not in self._closed and promise > self._best.get(url, float("-inf")):
            self._best[url] = promise
            heappush(self._queues[_section(url)], Lead(-promise, depth, url))

    def close(self, url: str) -> None:
        self._closed.add(url)
        self._best.pop(url, None)

    def credit(self, url: str, names: set[str]) -> None:
        """A page that names a unit for the first time speaks for its neighbours."""
        if names - self._names:
            self._names |= names
            self._fruitful.update([_section(url), host_of(url)])

    def next_round(self, most: int) -> list[Lead]:
        ranked = sorted((self._cost(section), section) for section in list(self._queues) if self._has_lead(section))
        chosen: list[Lead] = []
        share: Counter[str] = Counter()
        while ranked and len(chosen) < min(most, ROUND):
            _, section = heappop(ranked)
            host = section[0]
            if share[host] < ROUND_PER_HOST:
                share[host] += 1
                chosen.append(heappop(self._queues[section]))
                self.close(chosen[-1].url)
                self._asked.update([section, host])
                if self._has_lead(section):
                    heappush(ranked, (self._cost(section), section))
        return chosen

    def _has_lead(self, section: Section) -> bool:
        queue = self._queues[section]
        while queue and queue[0].url in self._closed:
            heappop(queue)
        if not queue:
            del self._queues[section]
        return bool(queue)

    def _cost(self, section: Section) -> float:
        """A section is judged by its host's share of fruitful pages until it has a record of its own."""
        of_host = (self._fruitful[section[0]] + PRIOR / 2) / (self._asked[section[0]] + PRIOR)
        of_section = (self._fruitful[section] + PRIOR * of_host) / (self._asked[section] + PRIOR)
        return self._queues[section][0].cost - YIELD_WEIGHT * log(of_section)


def _section(url: str) -> Section:
    steps = url.partition("?")[0].rstrip("/").split("/")[3:]
    return host_of(url), steps[0] if steps[1:] else ""
