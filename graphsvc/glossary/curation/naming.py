"""Finding the concept that a curator names."""

from collections.abc import Callable

from graphsvc.errors import InputError
from graphsvc.glossary.draft import Draft, Drafts, standing
from graphsvc.language.normalise import label_key
from graphsvc.system.names import did_you_mean


def find_draft(drafts: Drafts, name: str) -> Draft:
    """By id, IRI or label. A preferred label comes before an alternative one, and the glossary before the rest."""
    if found := drafts.get(name.strip()[-16:]):
        return found
    text, key = name.strip().casefold(), label_key(name)
    in_glossary = standing(drafts)
    nameable = [draft for draft in drafts.values() if draft.status != "split"]
    tests: tuple[Callable[[Draft], bool], ...] = (
        lambda draft: draft.label.text.casefold() == text,
        lambda draft: label_key(draft.label.text) == key,
        lambda draft: draft.key == key,
        lambda draft: any(label_key(label.text) == key for label in draft.alt_labels),
    )
    for test in tests:
        matches = list(filter(test, nameable))
        matches = [draft for draft in matches if draft.id in in_glossary] or matches
        if len(matches) > 1:
            options = ", ".join(sorted(f"'{draft.label.text}' ({draft.id})" for draft in matches))
            raise InputError(f"'{name}' could be {options}. Name one.")
        if matches:
            return matches[0]
    labels = (drafts[concept].label.text for concept in in_glossary)
    raise InputError(f"No concept is named '{name}'.{did_you_mean(name, labels)}")
