"""The chance that two labels which are alike name one concept, where no rule explains what differs.

A small network weighs how near they are in meaning, and which words differ. It learns from the backbone: from its
synonyms, and from its entries that look alike and are not the same. So does the table of how often adding a word, or
putting one for another, makes a synonym: "methods" often does, and "quantum" never.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
from rapidfuzz.distance import JaroWinkler

from graphsvc.language.analyser import stem, without_joining_words
from graphsvc.language.embeddings import Embed, Vectors
from graphsvc.language.fitted import fitted, network_chances
from graphsvc.language.sameness.forms import form_of
from graphsvc.language.sameness.refusals import refusal
from graphsvc.system.resources import word_list

Pair = tuple[str, str]
Counts = Mapping[str, Sequence[int]]  # By difference: how many pairs with it were the same, and how many were not.


def same_chances(pairs: Sequence[Pair], embed: Embed) -> Vectors:
    if not pairs:
        return np.zeros(0, np.float32)
    weights = fitted("sameness")
    chances = network_chances(pair_features(pairs, embed, [weights["differences"]] * len(pairs)), weights)
    refused = [bool(refusal(*map(form_of, pair))) or _only_look_alike(*pair) for pair in pairs]
    return np.where(refused, 0, chances)


def _only_look_alike(one: str, other: str) -> bool:
    """The network takes "early" and "late" for synonyms, and "physical" and "physics"."""
    own, others, _ = _parted(one, other)
    if not word_list("labels/contrasts").isdisjoint((*own, *others)):
        return True
    alike = ({word, twin} for word in own for twin in others if word[:5] == twin[:5])
    return any(pair & word_list("labels/false-friends") for pair in alike)


def pair_features(pairs: Sequence[Pair], embed: Embed, counts: Sequence[Counts]) -> Vectors:
    """The same whichever label of a pair comes first."""
    parted = [_parted(*pair) for pair in pairs]
    labels = embed([label.lower() for pair in pairs for label in pair])
    swapped = [" ".join(words) for own, others, _ in parted if own and others for words in (own, others)]
    words = iter(embed(swapped))
    rows = []
    for number, (pair, (own, others, shared)) in enumerate(zip(pairs, parted, strict=True)):
        same, different = counts[number].get(difference(*pair), (0, 0))
        first, second = map(_content, pair)
        added = bool(own) != bool(others)
        longer = first if own else second
        swap = bool(own and others)
        rows.append(
            (
                4 * (labels[2 * number] @ labels[2 * number + 1] - 0.85),
                not own and not others,
                not own and not others and list(map(stem, first)) == list(map(stem, second)),
                sorted(first) == sorted(second),
                added,
                added and longer[-1] in (*own, *others),
                added and longer[0] in (*own, *others),
                swap,
                2 * (next(words) @ next(words)) if swap else 0,
                JaroWinkler.similarity("".join(own), "".join(others)) if swap else 0,
                min(len(own) + len(others), 5) / 2,
                min(shared, 4) / 2,
                not shared,
                stem(first[-1]) == stem(second[-1]),
                sum(" of " in label for label in pair) == 1,
                sum(" and " in label for label in pair) == 1,
                np.log((same + 0.3) / (different + 0.7)) / 2,
                np.log1p(same + different) / 2,
                any(word[0].isupper() for label in pair for word in label.split() if word.lower() in (*own, *others)),
            )
        )
    return np.array(rows, np.float32)


def difference(one: str, other: str) -> str:
    """What only one of them has, as a key. Where that is an added word, it tells whether it comes last."""
    own, others, _ = _parted(one, other)
    if bool(own) != bool(others):
        last = _content(one if own else other)[-1] in (*own, *others)
        return f"{'+' if last else '^'}{' '.join((*own, *others))}"
    return "/".join(sorted(" ".join(sorted(map(stem, words))) for words in (own, others)))


def _parted(one: str, other: str) -> tuple[list[str], list[str], int]:
    """The words of each whose stems the other lacks, and how many stems they share."""
    first, second = _content(one), _content(other)
    shared = set(map(stem, first)) & set(map(stem, second))
    return [w for w in first if stem(w) not in shared], [w for w in second if stem(w) not in shared], len(shared)


@lru_cache(2**16)
def _content(label: str) -> tuple[str, ...]:
    words = form_of(label).plain
    return tuple(without_joining_words(words)) or words
