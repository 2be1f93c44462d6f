"""Telling users which name they may have meant."""

from collections.abc import Iterable
from difflib import get_close_matches


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence with a leading space, or nothing where no name is near."""
    spellings = {other.casefold(): other for other in sorted(known)}
    nearest = get_close_matches(name.casefold(), spellings, n=1)
    return f" Did you mean '{spellings[nearest[0]]}'?" if nearest else ""
