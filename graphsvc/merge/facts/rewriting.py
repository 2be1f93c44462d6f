"""A model joins related facts into fewer sentences. Code checks each; what fails stays as it was."""

import logging
from collections import defaultdict
from collections.abc import Iterator

from pydantic import BaseModel, Field

from graphsvc.language.personal_data import find_personal_data
from graphsvc.language.secrets import find_secrets
from graphsvc.llm import Model, Question, Task
from graphsvc.merge.facts.clustering import Cluster
from graphsvc.merge.facts.faithfulness import check_faithful

log = logging.getLogger(__name__)

GROUP_SIZE = 12


class Merged(BaseModel):
    text: str = Field(min_length=1)
    covers: list[int] = Field(min_length=1)


class Merge(BaseModel):
    facts: list[Merged]
    conflicts: list[tuple[int, int]] = Field(default_factory=list)


def _check(question: Question, answer: Merge) -> None:
    statements = {int(number): text for number, text in question["statements"].items()}
    if sorted(number for fact in answer.facts for number in fact.covers) != sorted(statements):
        raise ValueError("Each statement's number must be in `covers` of exactly one fact.")
    home = {number: place for place, fact in enumerate(answer.facts) for number in fact.covers}
    if any(a not in home or b not in home or home[a] == home[b] for a, b in answer.conflicts):
        raise ValueError("A conflict is two statements' numbers, and those statements stay in separate facts.")
    for fact in answer.facts:
        if len(fact.covers) > 1:
            check_faithful(fact.text, [statements[number] for number in fact.covers])


PIPELINE = Task("facts/pipeline", Merge, _check)
TRIPLES = Task("facts/triples", Merge, _check)
ATOMS = Task("facts/atoms", Merge, _check)
MAP = Task("facts/map", Merge, _check)
TABLE = Task("facts/table", Merge, _check)
_TASKS = {task.key.removeprefix("facts/"): task for task in (PIPELINE, TRIPLES, ATOMS, MAP, TABLE)}


def rewritten(topics: dict[str, list[Cluster]], model: Model, template: str) -> dict[str, list[Cluster]]:
    """One pass, with a bounded number of repairs for each group, so it cannot run away."""
    task = _TASKS[template]
    if not model.wanted(0, task):
        return topics
    groups = [(topic, group) for topic, clusters in _sendable(topics).items() for group in _related(clusters)]
    questions = [{"statements": {str(n): each.text for n, each in enumerate(group, 1)}} for _, group in groups]
    absorbed: set[Cluster] = set()
    for (_, group), answer in zip(groups, model.ask(task, questions), strict=True):
        if answer:
            absorbed |= _apply(answer, group)
    return {topic: [each for each in clusters if each not in absorbed] for topic, clusters in topics.items()}


def _sendable(topics: dict[str, list[Cluster]]) -> dict[str, list[Cluster]]:
    """A snippet with personal data or a secret stays here whole: a name in one sentence may be "she" in the next."""
    texts = sorted({snippet.text for clusters in topics.values() for each in clusters for snippet in each.support})
    private = {
        text for text, found in zip(texts, find_personal_data(texts), strict=True) if found or find_secrets(text)
    }
    if private:
        log.info("%d snippets hold personal data or a secret, and are merged without the model.", len(private))
    return {
        topic: [each for each in clusters if not any(atom.snippet.text in private for atom in each.atoms)]
        for topic, clusters in topics.items()
    }


def _related(clusters: list[Cluster]) -> Iterator[list[Cluster]]:
    """Undisputed facts with the same subject, those with the same verb side by side."""
    by_subject = defaultdict(list)
    for cluster in sorted(clusters, key=lambda cluster: (cluster.meaning.verb, cluster.text)):
        subject = next((term.key for term in cluster.meaning.terms if term.in_subject and term.dep == "nsubj"), None)
        if subject and not cluster.rivals:
            by_subject[cluster.about, subject].append(cluster)
    for members in by_subject.values():
        for first in range(0, len(members) - 1, GROUP_SIZE):
            yield members[first : first + GROUP_SIZE]


def _apply(answer: Merge, group: list[Cluster]) -> set[Cluster]:
    """Returns the clusters that went into others."""
    home: dict[int, Cluster] = {}
    for fact in answer.facts:
        first, *others = (group[number - 1] for number in sorted(fact.covers))
        home |= dict.fromkeys(fact.covers, first)
        for other in others:
            first.text = fact.text
            first.atoms += other.atoms
            first.support |= other.support
    for one, two in answer.conflicts:
        home[one].oppose(home[two])
    return set(group) - set(home.values())
