"""Work in pieces of bounded size."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")


def chunked(items: Iterable[Item], size: int | None) -> Iterator[list[Item]]:
    """Lists of `size` items; of all items where it is None."""
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk
