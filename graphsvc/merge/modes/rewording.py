"""A model finds one wording for sentences that give the same instruction. Code checks each; what fails stays apart."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from pydantic import BaseModel, Field

from graphsvc.language.secrets import find_secrets
from graphsvc.llm import Model, Question, Task
from graphsvc.merge.modes.agreement import Agreement, Holders, check_same, fixed_words
from graphsvc.system.chunks import chunked

GROUP_SIZE = 30


class Shared(BaseModel):
    text: str = Field(min_length=1)
    covers: list[int] = Field(min_length=2)


class Sharing(BaseModel):
    same: list[Shared]


def _check(question: Question, answer: Sharing) -> None:
    numbers = [str(number) for shared in answer.same for number in shared.covers]
    if len(set(numbers)) < len(numbers) or not set(numbers) <= question["instructions"].keys():
        raise ValueError("`covers` takes the instructions' numbers, and each at most once.")
    for shared in answer.same:
        if shared.text != " ".join(shared.text.split()):
            raise ValueError("`text` is one sentence on one line.")
        for number in shared.covers:
            check_same(shared.text, question["instructions"][str(number)])


MERGE = Task("modes/merge", Sharing, _check)


def add_wordings(agreements: Sequence[Agreement], clusters: Sequence[Holders], model: Model) -> None:
    """One pass, with a bounded number of repairs for each group, so it cannot run away."""
    if not model.wanted(0, MERGE):
        return
    pairs = zip(agreements, clusters, strict=True)
    groups = [(agreement, group) for agreement, holders in pairs for group in _groups(holders, agreement)]
    questions = [{"instructions": {str(n): text for n, text in enumerate(group, 1)}} for _, group in groups]
    for (agreement, group), answer in zip(groups, model.ask(MERGE, questions), strict=True):
        for shared in answer.same if answer else ():
            agreement.wordings |= {group[number - 1]: shared.text for number in shared.covers}


def _groups(holders: Holders, agreement: Agreement) -> Iterator[list[str]]:
    """Only sentences with the same fixed words can pass the check. One with a secret is not sent."""
    alike = defaultdict(list)
    for sentence in sorted(holders.keys() - agreement.wordings.keys() - set(agreement.wordings.values())):
        if not find_secrets(sentence):
            alike[tuple(fixed_words(sentence))].append(sentence)
    for sentences in alike.values():
        for group in chunked(sentences, GROUP_SIZE):
            if len({frozenset(holders[sentence]) for sentence in group}) > 1:
                yield group
