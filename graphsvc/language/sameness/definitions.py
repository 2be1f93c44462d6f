"""The acronyms that labels define in brackets, and those that vocabularies list."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from graphsvc.language.sameness.forms import Form, squeezed
from graphsvc.language.sameness.synonyms import ACRONYM, Name


@dataclass(frozen=True, slots=True)
class Definitions:
    acronyms_of: dict[str, set[str]]  # By squeezed expansion.
    acronyms: set[str]
    in_capitals: set[str]  # Those of them that their definition writes in capitals.


def find_definitions(forms: Sequence[Form], names: Mapping[str, list[Name]]) -> Definitions:
    acronyms_of = defaultdict(set)
    in_capitals = set()
    for form in forms:
        if form.acronym:
            acronyms_of[form.expansion].add(squeezed(form.acronym))
            if not form.acronym.islower():
                in_capitals.add(squeezed(form.acronym))
    named = [(squeezed(form.label), name) for form in forms for name in names.get(form.key, ())]
    listed = defaultdict(set)
    for text, name in named:
        if name.kind == ACRONYM:
            listed[name.concept].add(text)
            acronyms_of[name.concept.replace(" ", "")].add(text)
            in_capitals.add(text)
    for text, name in named:
        if name.kind != ACRONYM and name.concept in listed:
            acronyms_of[text] |= listed[name.concept]
    return Definitions(dict(acronyms_of), set().union(*acronyms_of.values()), in_capitals)
