"""Sentences that may say what a term is, and the forms of those that do."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from graphsvc.glossary.extraction.lexicon import MEMO_SIZE, known_levels
from graphsvc.language.analyser import sentences
from graphsvc.language.normalise import fold, label_key, label_words
from graphsvc.sources.pages.segment import Document
from graphsvc.system.resources import word_lines

_LONGEST_SENTENCE = 600
_LONGEST_SUBJECT = 6  # Words.
_NO_TERM = re.compile(
    r"(?:Th(?:is|ese|ere|ey|at)|It|We|You|Your|Our|He|She|His|Her|I|If|All|An?|Students)\b|The (?!.*(?: of |term))"
)
_STUDIES = re.compile(r" (?:studies|examines|investigates|explores|(?:deals|concerned) with) ")
_SPEAKER = re.compile(r"[\"”]?, (?:says|said|explains|according to|writes|notes) [A-Z].*")
_VERB = re.compile(
    r" (?:is|are|refers to|means|studies|deals with|involves|concerns|examines|explores|investigates|focuses on|"
    r"combines|encompasses|applies|seeks to|aims to|can be defined as|addresses|integrates|analy[sz]es|describes|"
    r"looks at|ist|befasst sich|beschäftigt sich|untersucht|es|estudia|se ocupa|est|étudie|"
    r"the (?:study|science)(?= of)|a (?:branch|field|subfield)) "
)
_AROUND_THE_SUBJECT = re.compile(
    r"(?i)^(?:(?:broadly|simply|generally|put|in|at) (?:speaking|put|simply|defined|short|essence|its core), )?"
    r"(?:(?:die|der|das|la|el|le) |(?:the )?(?:\w+ )?(?:field|discipline|study|science|subject) of |the term )?"
    r"|\s*\([^()]*\)|, (?:or|also) .*,$|,? as an? (?:\w+ )?(?:field|discipline|subject),?$"
)


@dataclass(frozen=True, slots=True)
class Defining:
    subject: str
    genus: str | None  # "branch" in "Optics is the branch of physics that ..."; none in "Optics examines ...".
    said: str


def _bare_subject(words: str) -> str:
    """Makes "optics" of "The field of optics (OPT)"."""
    return _AROUND_THE_SUBJECT.sub("", words)


def read_defining(sentence: str) -> Defining | None:
    form = _form().fullmatch(sentence)
    return Defining(_bare_subject(form["subject"]), form["genus"], form["said"]) if form else None


@cache
def _form() -> re.Pattern[str]:
    nouns, verbs, unsaid = (
        "|".join(word_lines(f"definitions/{name}")) for name in ("field_nouns", "defining_verbs", "after_nouns")
    )
    adverb = r"(?:(?:primarily|mainly|broadly|essentially|fundamentally|generally|often|commonly|usually) )?"
    link = rf"(?: (?:is|are) {adverb}(?:defined as )?|[,:] | ?[—–] ?| - )"
    genus = rf"(?P<genus>{nouns})s?(?: of (?:study|research|inquiry|knowledge))?"
    kind = rf"(?:an?|the) (?:(?!most |of )[\w,-]+ ){{0,5}}?{genus},?"
    # "Disability studies scholars ..." does not say what disability studies.
    verb = rf" {adverb}(?:{verbs.replace('is ', f'is {adverb}')})(?! (?:{unsaid})\b)"
    return re.compile(rf"(?P<subject>.{{2,100}}?)(?:{link}{kind}|{verb}) (?P<said>.+)\.”?")


def describing_sentences(document: Document, labels: set[str]) -> Iterator[tuple[str, str]]:
    """Pairs of a term and a sentence that has it as its subject. A definition counts even if no label names it."""
    by_key = {label_key(label): label for label in sorted(labels)}
    openings = {label_words(label)[0][:5] for label in labels}
    for block in document.blocks:
        if len(block.text) > 40 and not block.menu:
            for sentence, opening, form in _statements(block.text):
                label = None
                if openings and any(map(fold(opening).__contains__, openings)):
                    label = by_key.get(label_key(form.subject if form else _bare_subject(opening)))
                if label:
                    yield label, sentence
                elif form and _names_a_term(sentence, form, document):
                    yield form.subject, sentence


@lru_cache(MEMO_SIZE // 4)  # A site repeats its blocks.
def _statements(text: str) -> tuple[tuple[str, str, Defining | None], ...]:
    """Each sentence with an early verb, the words before that, and its form if it defines."""
    found = []
    if not _VERB.search(text):
        return ()
    for sentence in sentences(text):
        if len(sentence) <= _LONGEST_SENTENCE and (verb := _VERB.search(sentence, 0, 100)):
            opening = sentence[: verb.start()]
            sentence = _SPEAKER.sub(".", sentence)
            found.append((sentence, opening, None if _NO_TERM.match(opening) else read_defining(sentence)))
    return tuple(found)


def _names_a_term(sentence: str, form: Defining, document: Document) -> bool:
    """A lone word often has an everyday sense too, as in "Security aims to reply within a week"."""
    words = form.subject.count(" ") + 1
    if form.genus or words > 1:
        return words <= _LONGEST_SUBJECT
    known = known_levels(form.subject) or form.subject.lower() in document.title.lower()
    return bool(known and _STUDIES.search(sentence, 0, sentence.rindex(form.said)))
