"""Sentences that give the same instruction, and those that contradict each other."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

from graphsvc.language.normalise import label_key
from graphsvc.merge.facts import Snippet, merge_snippets
from graphsvc.merge.facts.faithfulness import check_faithful
from graphsvc.system.resources import word_list

_TOKEN = re.compile(r"`[^`]*`|\"[^\"]*\"|[^\s,;]+")
_PLAIN_WORD = re.compile(r"[A-Za-z][a-z]*(?:['’-][a-z]+)*")

Holders = Mapping[str, Collection[str]]  # A cluster's sentences, each with the labels of the members that have it.


@dataclass
class Agreement:
    wordings: dict[str, str] = field(default_factory=dict)  # A sentence, and the one that stands for it.
    conflicts: set[tuple[str, str]] = field(default_factory=set)


def check_same(kept: str, original: str) -> None:
    """Raises ValueError with a hint unless `kept` orders all that `original` does, and no more."""
    if fixed_words(kept) != fixed_words(original):
        raise ValueError(f"'{kept}' changes the code, names, numbers, conditions or force of '{original}'.")
    new, old = (set(_PLAIN_WORD.findall(sentence.lower())) for sentence in (kept, original))
    if set(map(label_key, new - old)) & set(map(label_key, old - new)):
        raise ValueError(f"'{kept}' changes a singular or a plural of '{original}'.")
    check_faithful(kept, [original])
    check_faithful(original, [kept])


@cache
def is_same(kept: str, original: str) -> bool:
    try:
        check_same(kept, original)
    except ValueError:
        return False
    return True


def agreements(clusters: Sequence[Holders]) -> list[Agreement]:
    """The fact merger proposes. It may fuse a fact into a fuller one, which `check_same` does not allow."""
    snippets = [
        Snippet(sentence, sentence, str(number)) for number, holders in enumerate(clusters) for sentence in holders
    ]
    facts = merge_snippets(snippets, thorough=False)
    said_in = {fact.id: sorted({source for each in fact.wordings for source in each.sources}) for fact in facts}
    found: dict[int, Agreement] = defaultdict(Agreement)
    for fact in facts:
        holders, agreement = clusters[int(fact.topic)], found[int(fact.topic)]
        kept, *others = sorted(said_in[fact.id], key=lambda sentence: (-len(holders[sentence]), sentence))
        for other in others:
            settled = {kept, other} & agreement.wordings.keys() or other in agreement.wordings.values()
            if not settled and holders[other] != holders[kept] and is_same(kept, other):
                agreement.wordings[other] = kept
        rivals = [other for rival in fact.conflicts_with for other in said_in[rival]]
        agreement.conflicts |= {(own, other) for own in said_in[fact.id] for other in rivals if own < other}
    return [found[number] for number in range(len(clusters))]


def fixed_words(sentence: str) -> list[str]:
    """In order, what no rewording may touch: all but plain words, and the words that limit or stress an order."""
    fixed = word_list("modes/force") | word_list("modes/conditions") | word_list("modes/leaning")
    tokens = _TOKEN.findall(sentence.rstrip(".!"))
    return [
        token.lower() if token.lower() in fixed and not token.isupper() else token
        for place, token in enumerate(tokens)
        if token.lower() in fixed or not _PLAIN_WORD.fullmatch(token) or (place and token[0].isupper())
    ]
