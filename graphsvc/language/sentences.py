"""Cutting text into sentences by its punctuation, where there is too much of it to parse."""

import re

# Not after an initial or a title. The space comes first, because it is the quickest thing to look for.
_END = re.compile(r" (?=[A-ZÀ-Þ“])(?<=[a-zß-ÿ\d)”]{2}[.!?] )(?<!Prof\. )(?<!Mrs\. )(?<!Dept\. )")


def split_sentences(text: str) -> list[str]:
    """For one paragraph, with single spaces."""
    return _END.split(text)
