"""The named queries of `cypher/`."""

from functools import cache

from graphsvc.system.resources import CYPHER


@cache
def query_text(name: str) -> str:
    return (CYPHER / f"{name}.cypher").read_text(encoding="utf-8")


def query_names(area: str) -> list[str]:
    return sorted(f"{area}/{path.stem}" for path in (CYPHER / area).glob("*.cypher"))
