"""The stretch of a sentence that fills one place in a statement."""

from collections.abc import Iterable
from dataclasses import dataclass

from graphsvc.language.statements.sentences import QUOTES, Sentence, Word

_LOOSE = QUOTES | {",", ";", ":", ".", "-", "--", "–", "—", "!", "...", "`"}
_ASIDES = ("relcl", "appos", "acl", "advcl", "parataxis")


@dataclass(frozen=True, slots=True)
class Phrase:
    text: str
    words: tuple[Word, ...]  # Empty for the "is" that an apposition implies.
    head: Word


def _trimmed(sentence: Sentence, words: list[Word], head: Word) -> Phrase:
    """Without punctuation at either end, unless it closes or opens a quotation inside."""
    inner = [word for word in words if word.text not in _LOOSE] or words
    first, last = words.index(inner[0]), words.index(inner[-1]) + 1
    if sum(word.text in QUOTES for word in words[first:last]) % 2:
        if last < len(words) and words[last].text in QUOTES:
            last += 1
        elif first and words[first - 1].text in QUOTES:
            first -= 1
    return Phrase(sentence.spell(words[first:last]), tuple(words[first:last]), head)


def noun_phrase(sentence: Sentence, head: Word, without: Iterable[Word] = ()) -> Phrase:
    """The head with all under it but the asides after a comma, which make statements of their own."""
    left_out = set(without)
    offset = sentence.words[0].index
    for word in head.subtree(left_out):
        if word.dep in _ASIDES and word is not head and word.head and word.index > word.head.index:
            before = sentence.words[word.subtree()[0].index - offset - 1]
            if before.text == "," and not (word.dep == "appos" and word.pos in (word.head.pos, "NUM")):
                left_out.add(word)
    return _trimmed(sentence, head.subtree(left_out), head)


def members(sentence: Sentence, head: Word) -> list[Phrase]:
    """One phrase for each member of "A, B and C". None where there is no such list, or it cannot come apart."""
    heads = [head]
    for each in heads:
        heads += [child for child in each.children if child.dep == "conj"]
    links = [child for each in heads for child in each.children if child.dep in ("cc", "preconj")]
    if len(heads) == 1 or not links or any(link.lower not in ("and", "both") for link in links):
        return []
    if head.entity and all(link.entity == head.entity for link in links):
        return []  # One name: "Trinidad and Tobago".
    return [noun_phrase(sentence, each, [*heads, *links]) for each in heads]
