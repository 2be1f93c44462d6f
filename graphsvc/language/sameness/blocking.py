"""Proposing pairs of labels, in time that grows with their number and not with its square."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from jellyfish import metaphone

from graphsvc.language.analyser import without_joining_words
from graphsvc.language.sameness.forms import Form
from graphsvc.language.sameness.readings import contracted, reading, root, with_qualifier
from graphsvc.system.resources import word_list

MAX_WORDS = 12  # Longer labels are compared only as wholes.
_NEIGHBOURS = 4
_PREFIX = 5


def proposed_pairs(forms: Sequence[Form]) -> Iterator[tuple[Form, Form]]:
    """Each pair once. In a block, a form meets only its nearest neighbours in the order given."""
    firsts: dict[str, int] = {}
    blocks: dict[str, list[int]] = defaultdict(list)
    for row, form in enumerate(forms):
        for block in _blocks(form):
            if firsts.setdefault(block, row) != row:
                blocks[block].append(row)
    pairs: set[tuple[int, int]] = set()
    for block, later in blocks.items():
        rows = [firsts[block], *later]
        for distance in range(1, min(_NEIGHBOURS, len(later)) + 1):
            pairs.update(zip(rows, rows[distance:], strict=False))
    return ((forms[one], forms[other]) for one, other in sorted(pairs))


def _blocks(form: Form) -> set[str]:
    words = form.plain
    blocks = {"".join(form.words).removesuffix("s"), "".join(words).removesuffix("s")}
    if form.qualifier:
        blocks.update(text.removesuffix("s") for text in with_qualifier(form))
    if len(words) > 1:
        blocks.update(text.removesuffix("s") for text in contracted(words))
        read = reading(form).words
        blocks.add("".join(read).removesuffix("s"))
        roots = [root(word) for word in without_joining_words(read)]
        blocks.add(" ".join(sorted(roots)))
        if read[-1] in word_list("labels/general-heads"):
            blocks.add(" ".join(sorted(roots[:-1])) if len(roots) > 2 else read[0].removesuffix("s"))
    if len(words) <= MAX_WORDS:
        for place, word in enumerate(words):
            if len(word) > 2:
                before, after = "".join(words[:place]), "".join(words[place + 1 :])
                start, sound = _buckets(word)
                blocks.add(f"{before}/{start}/{after}")
                blocks.add(f"{before}/{sound}/{after}")
    return blocks


@lru_cache(2**18)
def _buckets(word: str) -> tuple[str, str]:
    return word.removesuffix("s")[:_PREFIX], metaphone(word) or word
