"""From labels to clusters: wording first, then vocabularies, then acronyms."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass

from graphsvc.language.sameness.acronyms import acronym_links
from graphsvc.language.sameness.blocking import proposed_pairs
from graphsvc.language.sameness.clusters import Clusters
from graphsvc.language.sameness.explaining import explain
from graphsvc.language.sameness.forms import MERGE_CONFIDENCE, Form, Link, form_of
from graphsvc.language.sameness.initials import acronyms_in
from graphsvc.language.sameness.synonyms import PREFERRED, TRANSLATION, Name, known_names, synonym_links
from graphsvc.language.vocabulary import Vocabulary


@dataclass(frozen=True, slots=True)
class Grouping:
    clusters: Clusters
    doubts: list[Link]
    poor_names: set[str]  # Keys that give way as a cluster's name: acronyms, translations and typing errors.


def group_labels(
    labels: Iterable[str],
    vocabularies: Sequence[Vocabulary],
    contexts: Mapping[str, Set[str]],
    apart: Iterable[tuple[str, str]],
) -> Grouping:
    """Clusters the keys of the labels, which has one label for each key. `contexts` and `apart` hold keys."""
    forms = sorted(map(form_of, labels), key=lambda form: form.key)
    by_key = {form.key: form for form in forms}
    names = known_names(forms, vocabularies)
    definitions = _definitions(forms, names)
    # A vocabulary's acronym may stand for something else here, so it is weighed with the other expansions.
    names = {key: known for key, known in names.items() if not _is_short_name(by_key[key], known)}
    clusters = Clusters(by_key, names, apart)
    uses = Counter(word for form in forms for word in form.plain)
    links = [
        Link(one.key, other.key, *found) for one, other in proposed_pairs(forms) if (found := explain(one, other, uses))
    ]
    poor_names = {key for key, known in names.items() if all(name.kind == TRANSLATION for name in known)}
    for link in _certain_first(links):
        if clusters.join(link) and link.rule == "typing error":
            poor_names.add(min(link.key, link.other, key=lambda key: sum(uses[word] for word in by_key[key].plain)))
    for link in synonym_links(names):
        clusters.join(link, vouched=True)
    short = acronym_links(forms, definitions, contexts, clusters.root)
    expanded: set[str] = set()
    for link in _certain_first(short):
        members = clusters.members(link.key)
        if link.key not in expanded and clusters.join(link, vouched=True):
            expanded.update(members)
    doubts = [link for link in links + short if link.confidence < MERGE_CONFIDENCE and link.key not in expanded]
    return Grouping(clusters, doubts, poor_names | expanded)


def _certain_first(links: list[Link]) -> list[Link]:
    return sorted((link for link in links if link.confidence >= MERGE_CONFIDENCE), key=lambda link: -link.confidence)


def _is_short_name(form: Form, known: list[Name]) -> bool:
    is_bare_acronym = len(form.words) == 1 and bool(acronyms_in(form.label, form.words))
    return is_bare_acronym and all(name.kind != PREFERRED for name in known)


def _definitions(forms: Sequence[Form], names: Mapping[str, list[Name]]) -> dict[str, set[str]]:
    """The acronyms that brackets and vocabularies give to each expansion."""
    definitions = defaultdict(set)
    short_names = defaultdict(set)
    for form in forms:
        if form.acronym:
            definitions["".join(form.words)].add(form.acronym)
        if form.key in names and _is_short_name(form, names[form.key]):
            for name in names[form.key]:
                short_names[name.concept].add(form.words[0])
                definitions[name.concept.replace(" ", "")].add(form.words[0])
    for key, known in names.items():
        for name in known:
            if acronyms := short_names.get(name.concept, set()) - {key}:
                definitions[key.replace(" ", "")] |= acronyms
    return dict(definitions)
