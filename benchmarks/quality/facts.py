"""Model-labelled pairs of sentences that are the same, in conflict or different; and precision on SICK.

Run as a module, it fits and prints the weights of the signs of a conflict.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from sklearn.linear_model import LogisticRegression

from benchmarks.scoring import Score
from graphsvc.language.embeddings import embed
from graphsvc.merge.facts import Snippet, merge_snippets
from graphsvc.merge.facts.content import contents
from graphsvc.merge.facts.relations import signs_of_conflict
from graphsvc.system.files import read_jsonl
from graphsvc.system.tables import read_table

SETS = Path(__file__).parents[1] / "data" / "facts"

Pair = tuple[str, str, str]


def measure(data: Path) -> list[Score]:
    texts = {record["id"]: record["text"] for _, record in read_jsonl(data / "facts" / "snippets.jsonl")}
    rows = read_table(data / "facts" / "pairs.csv", ("a", "b", "relation"))
    captions = answers([(texts[row["a"]], texts[row["b"]], row["relation"]) for row in rows])
    return [
        *of_set("tuning"),
        *of_set("unread"),
        Score("wrong merges, near misses", answers(_pairs("near-misses"))["different", "same"]),
        Score("precision of merges, SICK", _precision(captions, "same"), 0.82),
        Score("precision of conflicts, SICK", _precision(captions, "conflict")),
    ]


def of_set(name: str) -> list[Score]:
    """The baseline merges at a cosine of 0.9, and finds no conflict."""
    pairs = _pairs(name)
    table = answers(pairs)
    baseline = Counter(
        (true, "same" if embed([a, b]).prod(axis=0).sum() >= 0.9 else "different") for a, b, true in pairs
    )
    ours, theirs = (each["conflict", "same"] + each["different", "same"] for each in (table, baseline))
    return [
        Score(f"wrong merges, {name}", ours, theirs, 0),
        Score(f"paraphrases merged, {name}", _recall(table, "same"), _recall(baseline, "same"), 0.65),
        Score(f"conflicts found, {name}", _recall(table, "conflict"), None, 0.8),
        Score(f"precision of conflicts, {name}", _precision(table, "conflict"), None, 0.8),
    ]


def answers(pairs: Sequence[Pair]) -> Counter[tuple[str, str]]:
    """By true and given relation. Two are the same if all the facts of either are credited to both."""
    snippets = [Snippet(side, pair[place], str(n)) for n, pair in enumerate(pairs) for place, side in enumerate("ab")]
    topics = defaultdict(list)
    for fact in merge_snippets(snippets):
        topics[int(fact.topic)].append(fact)
    table: Counter[tuple[str, str]] = Counter()
    for number, (first, second, relation) in enumerate(pairs):
        a, b = ({fact.id for fact in topics[number] if side in fact.sources} for side in "ab")
        # "A" is rightly shared with "A and B", though the two are not the same.
        quoted = len(a) != len(b) and (first.rstrip(".") in second or second.rstrip(".") in first)
        same = (a <= b or b <= a) and not (quoted and relation != "same")
        disputed = any(fact.conflicts_with for fact in topics[number])
        table[relation, "conflict" if disputed else "same" if same else "different"] += 1
    return table


def fitted() -> list[float]:
    """A logistic regression on the pairs that code leaves open."""
    pairs = [pair for pair in (*_pairs("tuning"), *_pairs("near-misses")) if pair[2] != "same"]
    read = contents([text for pair in pairs for text in pair[:2]])
    signs, answers = [], []
    for *texts, relation in pairs:
        found = signs_of_conflict(*(read[text] for text in sorted(texts, key=lambda text: (len(text), text))))
        if not isinstance(found, bool):
            signs.append(found[1:])
            answers.append(relation == "conflict")
    model = LogisticRegression(C=3, max_iter=1000).fit(signs, answers)
    return [round(float(weight), 2) for weight in (*model.intercept_, *model.coef_[0])]


def _pairs(name: str) -> list[Pair]:
    return [(pair["a"], pair["b"], pair["relation"]) for _, pair in read_jsonl(SETS / f"{name}.jsonl")]


def _recall(table: Counter[tuple[str, str]], relation: str) -> float:
    return table[relation, relation] / sum(count for (true, _), count in table.items() if true == relation)


def _precision(table: Counter[tuple[str, str]], relation: str) -> float:
    return table[relation, relation] / max(1, sum(count for (_, given), count in table.items() if given == relation))


if __name__ == "__main__":
    print(fitted())
