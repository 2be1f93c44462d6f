"""What each kind of decision does to the drafts. Every edit changes the dictionary that it is given."""

from collections.abc import Callable
from dataclasses import replace

from graphsvc.errors import InputError
from graphsvc.glossary.curation.decision import Action, Decision
from graphsvc.glossary.draft import (
    LEVELS,
    Draft,
    Drafts,
    ancestors,
    general_under,
    sense_of,
    shared_out,
    standing,
    survivor,
)
from graphsvc.language.normalise import label_key
from graphsvc.publish.scheme import LEVEL_NAMES, Label


class RefusedError(InputError):
    """The decision would break an invariant, or what it is about has gone."""


def accept(drafts: Drafts, decision: Decision) -> None:
    draft = _subject(drafts, decision)
    drafts[draft.id] = draft = replace(draft, confirmed=True, confidence=1.0, sense_confidence=1.0)
    parent = survivor(drafts, drafts[decision.other]) if decision.other in drafts else None
    if parent and parent.level == draft.level - 1 and parent.status not in ("rejected", "split"):
        drafts[draft.id] = _under(draft, parent, decision)


def reject(drafts: Drafts, decision: Decision) -> None:
    """A label that is merged into a concept goes alone, and the concept stays."""
    if decision.subject in drafts and drafts[decision.subject].merged_into:
        _unmerge(drafts, drafts[decision.subject], decision)
    draft = _subject(drafts, decision)
    drafts[draft.id] = replace(draft, status="rejected", reason=_credit(decision), parent=None)
    _detach_children(drafts, draft)


def rename(drafts: Drafts, decision: Decision) -> None:
    draft = _subject(drafts, decision)
    label = Label(" ".join(decision.other_label.split()), draft.label.language)
    if not label.text or label == draft.label:
        raise RefusedError(f"'{draft.label.text}' needs a new label that is not empty.")
    for other in map(drafts.__getitem__, sorted(standing(drafts) - {draft.id})):
        if label_key(other.label.text) == label_key(label.text):
            raise RefusedError(f"'{other.label.text}' is the label of another concept. Merge the two instead.")
    drafts[draft.id] = replace(draft, label=label, term="", aliases=(*draft.aliases, draft.label))


def move(drafts: Drafts, decision: Decision) -> None:
    draft = _subject(drafts, decision)
    parent = _live(drafts, decision.other, decision.other_label) if decision.other else None
    level = parent.level + 1 if parent else 0
    name = draft.label.text
    if parent and draft.id in {parent.id, *(above.id for above in ancestors(drafts, parent))}:
        raise RefusedError(f"That would be a cycle: '{parent.label.text}' is '{name}' or stands under it.")
    if level != draft.level:
        if level in LEVELS and not decision.relevel:
            raise RefusedError(
                f"That would break the levels: '{name}' is a {LEVEL_NAMES[draft.level]}, and there it would be a "
                f"{LEVEL_NAMES[level]}. Choose a parent one level up, or add --relevel."
            )
        _set_level(drafts, draft, level, standing(drafts))
    drafts[draft.id] = _under(drafts[draft.id], parent, decision)


def merge(drafts: Drafts, decision: Decision) -> None:
    loser = _subject(drafts, decision)
    winner = _live(drafts, decision.other, decision.other_label)
    if loser.id == winner.id:
        raise RefusedError(f"'{decision.label}' and '{decision.other_label}' are already one concept.")
    _refuse_general(winner)
    if loser.level == winner.level:
        _pass_children(drafts, loser, winner)
    elif standing(drafts).isdisjoint(child.id for child in _children(drafts, loser)):
        _detach_children(drafts, loser)
    else:
        raise RefusedError(
            f"That would break the levels: '{loser.label.text}' is a {LEVEL_NAMES[loser.level]} with children, and "
            f"'{winner.label.text}' a {LEVEL_NAMES[winner.level]}. Move the children first."
        )
    winner = drafts[winner.id]  # It may be one of those children.
    defined = winner if winner.definition else loser
    drafts[loser.id] = replace(loser, status="merged", reason=_credit(decision), merged_into=winner.id, parent=None)
    drafts[winner.id] = replace(
        winner,
        status="published",
        candidates=tuple(dict.fromkeys(winner.candidates + loser.candidates)),
        aliases=(*winner.aliases, loser.label, *loser.aliases),
        cross_listed=(*winner.cross_listed, *filter(None, [loser.parent]), *loser.cross_listed),
        related=winner.related + loser.related,
        confidence=max(winner.confidence, loser.confidence),
        definition=defined.definition,
        definition_sources=defined.definition_sources,
    )


def split(drafts: Drafts, decision: Decision) -> None:
    """Takes back a merge, keeps two concepts apart, or gives a cross-listed concept a sense for each parent."""
    draft = _find(drafts, decision.subject, decision.label)
    other = _find(drafts, decision.other, decision.other_label) if decision.other else None
    if other and draft.id == other.id:
        if decision.subject == decision.other:
            raise RefusedError(f"'{decision.label}' cannot be split from itself.")
        part = decision.subject if drafts[decision.subject].merged_into else decision.other
        _unmerge(drafts, drafts[part], decision)
    elif other is None or other.id in (draft.parent, *cross_listings(drafts, draft)):
        _split_senses(drafts, _subject(drafts, decision), other, decision)


EDITS: dict[Action, Callable[[Drafts, Decision], None]] = {
    "accept": accept,
    "reject": reject,
    "rename": rename,
    "move": move,
    "merge": merge,
    "split": split,
}


def _unmerge(drafts: Drafts, part: Draft, decision: Decision) -> None:
    whole = survivor(drafts, part)
    holders = [drafts[part.merged_into or part.id]]
    for holder in holders:
        drafts[holder.id] = replace(
            holder,
            candidates=tuple(candidate for candidate in holder.candidates if candidate not in part.candidates),
            aliases=tuple(alias for alias in holder.aliases if alias not in (part.label, *part.aliases)),
        )
        # The label has gone on with its concept, into a later merge or into senses.
        heirs = (d for d in drafts.values() if d.id == holder.merged_into or d.split_from == holder.id)
        holders += [heir for heir in heirs if heir.id not in {part.id, *(seen.id for seen in holders)}]
    drafts[part.id] = replace(
        part,
        status="published",
        reason=_credit(decision),
        merged_into=None,
        level=whole.level,
        parent=whole.parent,
        parent_confidence=whole.parent_confidence,
        parent_reason=f"it stays beside '{whole.label.text}', from which it was split",
    )
    for child in _children(drafts, whole):
        filed_under = {label_key(candidate.parent) for candidate in child.candidates}
        if filed_under & part.names and not filed_under & drafts[whole.id].names:
            drafts[child.id] = replace(child, parent=part.id)


def _split_senses(drafts: Drafts, draft: Draft, only: Draft | None, decision: Decision) -> None:
    parents = [drafts[parent] for parent in filter(None, [draft.parent, *cross_listings(drafts, draft)])]
    if len(parents) < 2:
        raise RefusedError(f"'{draft.label.text}' has nothing to split: it has no merged label and no second parent.")
    leaving = [only] if only else parents[1:]
    staying = [parent for parent in parents if parent not in leaving]
    heads = [*leaving, staying[0]]
    shares = [[c for c in draft.candidates if label_key(c.parent) in parent.names] for parent in leaving]
    shares.append([c for c in draft.candidates if any(label_key(c.parent) in parent.names for parent in staying)])
    senses = [
        _under(sense_of(draft, parent.term or parent.label.text, own), parent, decision)
        for parent, own in zip(heads, shared_out(draft.candidates, shares), strict=True)
    ]
    senses[-1] = replace(senses[-1], cross_listed=tuple(parent.id for parent in staying[1:]))
    if len({sense.id for sense in senses} - drafts.keys()) < len(senses):
        raise RefusedError(f"A sense of '{draft.label.text}' under these parents exists already.")
    drafts.update((sense.id, sense) for sense in senses)
    drafts[draft.id] = replace(draft, status="split", reason=_credit(decision), parent=None)
    _pass_children(drafts, draft, senses[-1])


def cross_listings(drafts: Drafts, draft: Draft) -> list[str]:
    """Those of its other parents that are still published one level up."""
    others = {survivor(drafts, drafts[other]).id for other in draft.cross_listed} - {draft.parent}
    return sorted(other for other in others if drafts[other].published and drafts[other].level == draft.level - 1)


def _find(drafts: Drafts, draft_id: str, label: str) -> Draft:
    if draft_id not in drafts:
        raise RefusedError(f"No page names '{label}' any more.")
    draft = survivor(drafts, drafts[draft_id])
    if draft.status == "split":
        raise RefusedError(f"'{label}' has been split into senses. Decide about each sense.")
    return draft


def _live(drafts: Drafts, draft_id: str, label: str) -> Draft:
    draft = _find(drafts, draft_id, label)
    if draft.status == "rejected":
        raise RefusedError(f"'{label}' is rejected. Accept it to bring it back.")
    return draft


def _subject(drafts: Drafts, decision: Decision) -> Draft:
    """A decision outranks the gates, so what it is about is published."""
    draft = (_find if decision.action == "accept" else _live)(drafts, decision.subject, decision.label)
    _refuse_general(draft)
    if not draft.published:
        drafts[draft.id] = replace(draft, status="published", reason=_credit(decision))
    return drafts[draft.id]


def _refuse_general(draft: Draft) -> None:
    if draft.general:
        raise RefusedError(f"'{draft.label.text}' only fills a gap, and goes once its children are moved or rejected.")


def _under(draft: Draft, parent: Draft | None, decision: Decision) -> Draft:
    return replace(draft, parent=parent.id if parent else None, parent_confidence=1.0, parent_reason=_credit(decision))


def _credit(decision: Decision) -> str:
    return f"decision {decision.id} by {decision.who}"


def _children(drafts: Drafts, parent: Draft) -> list[Draft]:
    return [draft for draft in drafts.values() if draft.parent == parent.id]


def _detach_children(drafts: Drafts, parent: Draft) -> None:
    """Those that the glossary needs are placed anew after the edit."""
    for child in _children(drafts, parent):
        drafts[child.id] = replace(child, parent=None)
        if child.general:
            _detach_children(drafts, child)


def _pass_children(drafts: Drafts, old: Draft, new: Draft) -> None:
    for child in _children(drafts, old):
        if child.general:
            general = general_under(new)
            drafts[general.id] = general
            drafts[child.id] = replace(child, parent=None)
            _pass_children(drafts, child, general)
        else:
            drafts[child.id] = replace(child, parent=new.id)


def _set_level(drafts: Drafts, draft: Draft, level: int, needed: set[str]) -> None:
    if level not in LEVELS:
        raise RefusedError(f"That would put '{draft.label.text}' below the topics, and there are four levels.")
    drafts[draft.id] = replace(draft, level=level)
    for child in _children(drafts, draft):
        if child.id in needed:
            _set_level(drafts, child, level + 1, needed)
        else:
            drafts[child.id] = replace(child, parent=None)
