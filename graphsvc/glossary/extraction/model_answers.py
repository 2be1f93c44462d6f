"""A model's answer is one more piece of evidence: it shifts the local odds of each term, and replaces nothing."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from graphsvc.glossary.extraction.capitals import label_of
from graphsvc.glossary.extraction.excerpts import Excerpted, Line
from graphsvc.glossary.extraction.lexicon import MEMO_SIZE, SCHOLARLY, Word, word_kind
from graphsvc.glossary.extraction.local import CONFIDENT, DOUBTFUL
from graphsvc.glossary.extraction.mention import Mention, PageTerms
from graphsvc.glossary.extraction.phrase import read_phrase
from graphsvc.glossary.extraction.unit_names import TEACHING_UNITS
from graphsvc.glossary.extraction.weights import shifted
from graphsvc.language.normalise import label_key, label_words

_CONFIRMED = 3.5  # Added to the log-odds of a term that the model names.
_PASSED_OVER = -3.0  # And of one that it saw and did not name.
_REPLACED = -8.0  # And of one whose words it cut or joined in another way.
_SURE = 0.95


@dataclass(frozen=True, slots=True)
class Claimed:
    surface: str
    label: str
    level: int
    parent: str | None


def holds(text: str, surface: str) -> bool:
    """Whether the text has the surface's words in a row."""
    return not _spaced(surface).isspace() and _spaced(surface) in _spaced(text)


def weighed(page: Excerpted, replies: Sequence[tuple[Sequence[Line], list[Claimed]]]) -> PageTerms:
    changed: dict[Mention, Mention] = {}
    added: list[Mention] = []
    for excerpt, claims in replies:
        seen = _shown_in(excerpt, page.terms)
        if _is_credible(claims, seen):
            changed |= {one: _reweighed(one, claims) for one in seen}
            added += _additions(claims, seen, excerpt, page)
    mentions = [*(changed.get(one, one) for one in page.terms.mentions), *added]
    departments = {one.parent for one in page.terms.mentions} - {one.label for one in page.terms.mentions}
    kept = [one for one in mentions if one.confidence >= DOUBTFUL]
    kept = _with_sound_parents(kept, departments) if changed or added else kept
    return replace(page.terms, mentions=tuple(sorted(kept, key=lambda one: one.position)))


def _shown_in(excerpt: Sequence[Line], page: PageTerms) -> list[Mention]:
    texts: dict[int, str] = defaultdict(str)
    for line in excerpt:
        texts[line.position] += f" {line.text}"
    return [one for one in page.mentions if one.position in texts and holds(texts[one.position], one.surface)]


def _is_credible(claims: list[Claimed], seen: list[Mention]) -> bool:
    """The terms that are certain test the answer. It must find them, place them about right, and add no nonsense."""
    sure = [one for one in seen if one.confidence >= _SURE]
    missed = sum(not any(_overlaps(claim, one) for claim in claims) for one in sure)
    gaps = [abs(claim.level - one.level) for one in sure for claim in claims if _names(claim, one)]
    misplaced = sum(gap > 1 for gap in gaps)
    absurd = sum(_prior(claim) < 0.02 for claim in claims)
    return missed <= 0.4 * len(sure) and misplaced <= 0.1 * len(gaps) and absurd <= 0.5 + 0.15 * len(claims)


def _reweighed(mention: Mention, claims: list[Claimed]) -> Mention:
    claim = next((claim for claim in claims if _names(claim, mention)), None)
    if claim is None:
        is_recut = not mention.named_unit and any(
            _overlaps(claim, mention) and holds(mention.text, claim.surface) and _prior(claim) > 0.02
            for claim in claims
        )
        return replace(mention, confidence=shifted(mention.confidence, _REPLACED if is_recut else _PASSED_OVER))
    # The local level rests on the whole page and the model's on an excerpt, so it only settles a doubtful term's.
    if mention.confidence >= CONFIDENT:
        mention = replace(mention, parent=mention.parent or claim.parent)
    # A unit word sets the level to within one: a school may be a college or a department.
    elif not mention.named_unit or claim.level < 2:
        parent = claim.parent or (mention.parent if claim.level >= mention.level else None)
        mention = replace(mention, level=claim.level, parent=parent)
    return replace(mention, confidence=shifted(max(mention.confidence, _prior(claim)), _CONFIRMED))


def _additions(
    claims: list[Claimed], known: list[Mention], excerpt: Sequence[Line], page: Excerpted
) -> Iterator[Mention]:
    for claim in {label_key(claim.label): claim for claim in claims}.values():
        lines = [line for line in excerpt if holds(line.text, claim.surface)]
        line = min(lines, key=lambda line: len(line.text), default=None)
        if line is None or any(_names(claim, one) for one in known):
            continue
        phrase, surface = read_phrase(claim.label), read_phrase(claim.surface)
        language = phrase.language(page.language) if phrase else page.language
        yield Mention(
            label=label_of(phrase, page.language) if phrase else " ".join(claim.label.split()),
            surface=claim.surface,
            level=claim.level,
            parent=claim.parent,
            confidence=shifted(_prior(claim), _CONFIRMED),
            language=language,
            text=claim.surface,
            headings=(),
            position=line.position,
            group=line.position,
            in_menu=line.in_menu,
            named_unit=bool(surface and surface.unit in TEACHING_UNITS),
        )


def _with_sound_parents(mentions: list[Mention], departments: set[str | None]) -> list[Mention]:
    """A parent must be a shallower term of the page, or a department that a person's entry gave."""
    shallowest = {label_key(one.label): one for one in sorted(mentions, key=lambda one: -one.level)}
    sound = []
    for mention in mentions:
        if mention.parent in departments and mention.stated:
            sound.append(mention)
            continue
        parent = shallowest.get(label_key(mention.parent or ""))
        sound.append(replace(mention, parent=parent.label if parent and parent.level < mention.level else None))
    return sound


def _prior(claim: Claimed) -> float:
    """How likely a term is that the local reading did not find."""
    if phrase := read_phrase(claim.label):
        return 0.2 if phrase.promising else 0.06
    kinds = [word_kind(word) for word in label_words(claim.label) if word.isalpha()]
    scholarly = sum(kind in SCHOLARLY for kind in kinds)
    is_possible = Word.FOREIGN_TO_FIELDS not in kinds and scholarly > max(kinds.count(Word.UNKNOWN), 1)
    return 0.04 if is_possible else 0.005


def _names(claim: Claimed, mention: Mention) -> bool:
    return label_key(claim.label) == label_key(mention.label) or _spaced(claim.surface) == _spaced(mention.surface)


def _overlaps(claim: Claimed, mention: Mention) -> bool:
    return _names(claim, mention) or holds(claim.surface, mention.label) or holds(mention.surface, claim.label)


@lru_cache(MEMO_SIZE)
def _spaced(text: str) -> str:
    return f" {' '.join(label_words(text))} "
