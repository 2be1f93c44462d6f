"""Seeded inputs of any size: a tree of nodes, and the sites of made-up institutions."""

import csv
from collections.abc import Iterable, Iterator
from functools import cache
from html import escape
from itertools import islice
from pathlib import Path
from random import Random

from graphsvc.graph.records import Edge, Node
from graphsvc.language.vocabulary import Entry, backbone
from graphsvc.system.chunks import chunked
from graphsvc.system.files import write_file
from graphsvc.system.ids import content_id

PAGES_PER_SITE = 200
_COLLEGES, _DEPARTMENTS = 4, 3
_SHARE_OF_PROFILES = 0.1
_OFFICES = "Admissions Alumni Calendar Careers Dining Events Giving Housing News Parking Visit".split()  # noqa: SIM905
_PLAIN_WORDS = (  # noqa: SIM905
    "the the the of and and to a in for with will is are our your students staff campus week office form apply "
    "deadline building visit help open year event please contact room team award new spring card online hours"
).split()


def tree(size: int) -> list[Node]:
    """A tenth are roots. Each other node has a parent among the earlier ones."""
    chance = Random(size)
    nodes: list[Node] = []
    for number in range(size):
        edges = [Edge("PARENT_OF", "Concept", nodes[chance.randrange(number)].id)] if number % 10 else []
        properties = {"label": f"field number {number}", "level": number % 4, "confidence": chance.random()}
        nodes.append(Node("Concept", content_id(number), properties, edges))
    return nodes


def write_sites(folder: Path, pages: int, with_new_terms: int | None = None) -> None:
    """No two pages are alike. Past `with_new_terms` pages, each site has the terms of an earlier one."""
    folder.mkdir(parents=True)
    with (folder / "manifest.csv").open("w", encoding="utf-8", newline="") as file:
        manifest = csv.writer(file)
        manifest.writerow(["file", "institution", "url"])
        for first in range(0, pages, PAGES_PER_SITE):
            host = f"university{first // PAGES_PER_SITE}.example"
            (folder / host).mkdir()
            site = _Site(host, first % (with_new_terms or pages))
            for number, (path, html) in enumerate(islice(site.pages(), min(PAGES_PER_SITE, pages - first))):
                (folder / host / f"{number}.html").write_text(html, encoding="utf-8")
                manifest.writerow([f"{host}/{number}.html", host, f"https://www.{host}/{path}"])


def write_departments(folder: Path, labels: list[str]) -> None:
    """Twenty institutions, whose departments list each label once or twice as a research area."""
    chance, departments = Random(0), [entry for entry in backbone() if entry.level == 1]
    for number, areas in enumerate(chunked([*labels, *labels[::3]], 40)):
        title, items = _unit(chance.choice(departments)), "".join(f"<li>{escape(area)}</li>" for area in areas)
        page = f'<html lang="en"><title>{title}</title><main><h1>{title}</h1><h2>Research areas</h2><ul>{items}</ul>'
        write_file(folder / f"university{number % 20}" / f"{number}.html", page)


class _Site:
    """Pages for colleges, departments and their research, some for people, and then most that name no field."""

    def __init__(self, host: str, seed: int) -> None:
        self.host, self.chance = host, Random(seed)
        links = (_links(f"{office} {word}" for word in self.chance.sample(_PLAIN_WORDS, 6)) for office in _OFFICES)
        self._menu = "".join(f'<div class="menu-panel">{panel}</div>' for panel in links)

    def pages(self) -> Iterator[tuple[str, str]]:
        colleges = self._some([e for e in backbone() if e.level == 0 and backbone().children(e)], _COLLEGES)
        departments = []
        yield "", self._page("Home", "<h2>Colleges</h2>" + _links(_unit(college) for college in colleges))
        for college in colleges:
            own = self._some(list(backbone().children(college)), _DEPARTMENTS)
            departments += own
            yield _slug(college), self._page(_unit(college), "<h2>Departments</h2>" + _links(map(_unit, own)))
            for department in own:
                yield f"{_slug(college)}/{_slug(department)}/research", self._research(department)
        for number in range(PAGES_PER_SITE):
            if self.chance.random() < _SHARE_OF_PROFILES:
                yield f"people/{number}", self._profile(self.chance.choice(departments), number)
            else:
                office = self.chance.choice(_OFFICES)
                yield f"{office.lower()}/{number}", self._page(f"{office} {number}", "")

    def _research(self, department: Entry) -> str:
        areas = self._some(list(backbone().children(department)), 4)
        lists = "".join(f"<h3>{area.label.title()}</h3>{_links(self._topic(area) for _ in range(3))}" for area in areas)
        return self._page(_unit(department), f"<h2>Research Areas</h2>{lists}")

    def _profile(self, department: Entry, number: int) -> str:
        area = self.chance.choice(backbone().children(department) or [department])
        interests = f"{area.label}, {self._topic(area)} and {self._topic(area)}"
        text = f"<p>Professor in the {_unit(department)}. Her research interests include {interests}.</p>"
        return self._page(f"Staff {number}", text)

    def _topic(self, area: Entry) -> str:
        """By a power law: sites share an area's common topics, and each new site brings rare ones."""
        rank = int(self.chance.paretovariate(0.4))
        return " ".join([*Random(f"{area.id} {rank}").sample(_technical_words(), 2), area.label.split()[-1]])

    def _page(self, title: str, content: str) -> str:
        prose = "".join(f"<p>{self._sentence()} {self._sentence()}</p>" for _ in range(self.chance.randint(3, 12)))
        script = f"<script>window.settings = '{self.chance.randbytes(500).hex() * 20}'</script>"
        return (
            f'<!doctype html><html lang="en"><head><title>{title} | {self.host}</title>{script}</head><body>'
            f"<nav>{self._menu}</nav><main><h1>{title}</h1>{content}<h2>About</h2>{prose}</main>"
            f"<footer>{_links(_OFFICES)}</footer></body></html>"
        )

    def _sentence(self) -> str:
        return " ".join(self.chance.choices(_PLAIN_WORDS, k=self.chance.randint(8, 24))).capitalize() + "."

    def _some(self, entries: list[Entry], count: int) -> list[Entry]:
        return self.chance.sample(entries, min(count, len(entries)))


@cache
def _technical_words() -> list[str]:
    return sorted({word for entry in backbone() for word in entry.label.split() if len(word) > 7 and word.islower()})


def _unit(entry: Entry) -> str:
    return f"{'Department' if entry.level else 'College'} of {entry.label.title()}"


def _slug(entry: Entry) -> str:
    return entry.label.replace(" ", "-")


def _links(names: Iterable[str]) -> str:
    items = "".join(f'<li class="entry"><a href="/{name.replace(" ", "-")}">{name}</a></li>' for name in names)
    return f"<ul>{items}</ul>"
