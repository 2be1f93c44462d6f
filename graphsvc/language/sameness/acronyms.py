"""Finding what an acronym stands for among the other labels.

Initials match by chance: among 10,000 labels, most three letters fit one. So each expansion is weighed against its
rivals, and against the chance that the true one is not among the labels at all.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from math import prod

from graphsvc.language.sameness.blocking import MAX_WORDS
from graphsvc.language.sameness.forms import DOUBT_CONFIDENCE, Form, Link
from graphsvc.language.sameness.initials import acronyms_in, may_be_acronym, spelled_acronyms

Words = tuple[str, ...]
Frame = tuple[Words, Words]  # The words before and after an acronym: none, for a bare one.

_DEFINED = 200.0
_MOST_FROM_CONTEXT = 20.0
_UNCONFIRMED_TWO_LETTERS = 0.5
_BARE: Frame = ((), ())


@dataclass(slots=True)
class _Acronym:
    key: str
    letters: str
    frame: Frame
    looks_like_one: bool  # A word in lower case is an acronym only where a label or a vocabulary defines it.
    expansions: dict[str, float] = field(default_factory=dict)
    confirmed: set[str] = field(default_factory=set)
    by_chance: float = 1.0  # How many labels would fit its letters by chance.


def acronym_links(
    forms: Sequence[Form],
    definitions: Mapping[str, Set[str]],
    contexts: Mapping[str, Set[str]],
    root: Callable[[str], str],
) -> list[Link]:
    """Links from labels with an acronym to its likely expansions.

    `definitions` has the acronyms of each expansion, which is written without spaces. Expansions with one `root` are
    no rivals.
    """
    defined = {letters for acronyms in definitions.values() for letters in acronyms}
    acronyms = list(_acronyms(forms, defined))
    if not acronyms:
        return []
    _find_expansions(acronyms, forms, definitions)
    shares = Counter(context for known in contexts.values() for context in known)
    for acronym in acronyms:
        if acronym.letters in defined and not acronym.confirmed:
            acronym.by_chance += 10  # It is known to stand for something else.
        _weigh_contexts(acronym, contexts, shares)
    links = []
    for is_bare in (True, False):
        group = [acronym for acronym in acronyms if (acronym.frame == _BARE) == is_bare]
        absent = _odds_of_absence(group)
        links += [link for acronym in group for link in _links(acronym, absent, root)]
    return links


def _acronyms(forms: Sequence[Form], defined: Set[str]) -> Iterator[_Acronym]:
    for form in forms:
        words = form.words
        if form.qualifier or len(words) > MAX_WORDS:
            continue
        places = acronyms_in(form.label, words)
        if len(words) == 2 and len(places) == 2:
            yield _Acronym(form.key, "".join(words), _BARE, looks_like_one=True)
        for place, word in enumerate(words):
            if place in places or (word in defined and may_be_acronym(word)):
                yield _Acronym(form.key, word, (words[:place], words[place + 1 :]), place in places)


def _find_expansions(acronyms: list[_Acronym], forms: Sequence[Form], definitions: Mapping[str, Set[str]]) -> None:
    sought: dict[Frame, dict[str, list[_Acronym]]] = defaultdict(lambda: defaultdict(list))
    starts: dict[Frame, set[str]] = defaultdict(set)
    for acronym in acronyms:
        sought[acronym.frame][acronym.letters].append(acronym)
        starts[acronym.frame].update(acronym.letters[: size + 1] for size in range(len(acronym.letters)))
    lengths: Counter[tuple[Frame, int]] = Counter()
    for form in forms:
        for frame, words in _runs(form.words, starts):
            lengths[frame, len(words)] += 1
            defined = definitions.get("".join(words), ())
            spelled = spelled_acronyms(words, starts[frame]) | dict.fromkeys(defined, _DEFINED)
            for letters, likelihood in spelled.items():
                for acronym in sought[frame].get(letters, ()):
                    if letters in defined:
                        acronym.confirmed.add(form.key)
                    if letters in defined or (acronym.looks_like_one and _is_spelled_out(letters, words)):
                        acronym.expansions[form.key] = likelihood
    initials = Counter(word[0] for form in forms for word in form.words)
    total = initials.total() + 260
    for acronym in acronyms:
        size = len(acronym.letters)
        fitting = 5 + lengths[acronym.frame, size] + sum(lengths[acronym.frame, size + by] for by in (-1, 1)) / 5
        acronym.by_chance = fitting * prod((initials[letter] + 10) / total for letter in acronym.letters)


def _is_spelled_out(letters: str, words: Words) -> bool:
    return letters not in words and len("".join(words)) > 2 * len(letters)


def _runs(words: Words, frames: Mapping[Frame, object]) -> Iterator[tuple[Frame, Words]]:
    """The runs of words that stand where another label has an acronym."""
    if len(words) <= MAX_WORDS:
        if _BARE in frames:
            yield _BARE, words
        for start in range(len(words) - 1):
            for end in range(start + 2, len(words) + (start > 0)):
                if (frame := (words[:start], words[end:])) in frames:
                    yield frame, words[start:end]


def _weigh_contexts(acronym: _Acronym, contexts: Mapping[str, Set[str]], shares: Counter[str]) -> None:
    """A shared context counts for more the fewer labels have it."""
    own = contexts.get(acronym.key)
    for key in acronym.expansions:
        if not own or not contexts.get(key):
            continue
        if shared := own & contexts[key]:
            acronym.expansions[key] *= min(_MOST_FROM_CONTEXT, len(contexts) / min(shares[name] for name in shared))
            acronym.confirmed.add(key)
        else:
            acronym.expansions[key] *= 0.1


def _odds_of_absence(acronyms: list[_Acronym]) -> float:
    """The odds that an acronym's expansion is not among these labels, estimated from all of them."""
    fits = [sum(acronym.expansions.values()) / acronym.by_chance for acronym in acronyms if acronym.looks_like_one]
    odds = 1.0
    for _ in range(10):
        present = sum(fit / (fit + odds) for fit in fits)
        odds = (len(fits) - present + 1) / (present + 1)
    return odds


def _links(acronym: _Acronym, absent: float, root: Callable[[str], str]) -> Iterator[Link]:
    best: dict[str, tuple[float, str]] = {}
    for key, weight in acronym.expansions.items():
        best[root(key)] = max((weight, key), best.get(root(key), (0.0, "")))
    total = sum(weight for weight, _ in best.values()) + absent * acronym.by_chance
    for weight, key in best.values():
        ceiling = _UNCONFIRMED_TWO_LETTERS if len(acronym.letters) == 2 and key not in acronym.confirmed else 0.97
        if weight / total >= DOUBT_CONFIDENCE:
            yield Link(acronym.key, key, "acronym", round(min(ceiling, weight / total), 2))
