"""The one table of what a curator can do. `graphsvc decide` takes its commands from it.

The method of `edits.Editor` with an action's name carries it out.
"""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Action:
    help: str
    example: str
    takes: Literal["", "concept", "text"] = ""  # Besides the concept that it is about.
    argument: str = ""  # The name of that, in square brackets where it may be left out.
    link: str = ""  # The word between the two, when the decision is told.
    keeps: bool = False  # The concept then stays when its pages go.
    options: tuple[str, ...] = ()


ACTIONS = {
    "accept": Action(
        "Publish a term that a gate held back, confirm a concept where it stands, or admit a claim.",
        '"soft robotics"',
        link="under",
        keeps=True,
    ),
    "reject": Action(
        "Take a concept or a claim out. A concept's children are placed anew.", '"student success" --why "an office"'
    ),
    "add": Action(
        "Add a concept that no page names.",
        '"bell founding" metallurgy',
        "concept",
        "PARENT",
        "under",
        keeps=True,
        options=("top", "language"),
    ),
    "move": Action(
        "Give a concept another parent.",
        '"game theory" economics',
        "concept",
        "PARENT",
        "under",
        options=("relevel", "top"),
    ),
    "merge": Action(
        "Merge a concept into another, which keeps its label and IRI.",
        '"computing science" "computer science"',
        "concept",
        "INTO",
        "into",
    ),
    "split": Action(
        "Take back a merge, or give a cross-listed concept a sense for each parent.\n\n"
        "FROM is a merged label, one of the concept's parents, or a concept to keep it apart from.",
        "morphology linguistics",
        "concept",
        "[FROM]",
        "from",
    ),
    "distinguish": Action(
        "State that two concepts are not the same, so that review does not ask again.",
        "microeconomics macroeconomics",
        "concept",
        "FROM",
        "from",
    ),
    "rename": Action(
        "Change a preferred label. The IRI stays, and the old label becomes an alternative one.",
        '"comp bio" "computational biology"',
        "text",
        "LABEL",
        "to",
        keeps=True,
        options=("language",),
    ),
    "define": Action(
        "Write a concept's definition. An empty text removes it.",
        'optics "The study of light."',
        "text",
        "TEXT",
        "as",
        keeps=True,
    ),
    "note": Action(
        "Write a concept's scope note, which tells indexers when to use it. An empty text removes it.",
        'optics "For eye care, use optometry."',
        "text",
        "TEXT",
        "with",
        keeps=True,
    ),
    "alias": Action(
        "Give a concept an alternative label, or take one away.",
        "optics Optik --language de",
        "text",
        "LABEL",
        "as",
        keeps=True,
        options=("remove", "language"),
    ),
    "match": Action(
        "State that a concept is the same as one of another vocabulary, or take a match away.",
        "optics https://subjects.example/optics",
        "text",
        "IRI",
        "with",
        keeps=True,
        options=("remove",),
    ),
    "relate": Action(
        "State that two concepts are related, or that they are not.",
        "optics optometry",
        "concept",
        "OTHER",
        "to",
        keeps=True,
        options=("remove",),
    ),
}


def in_words(action: str, label: str, other_label: str, remove: bool) -> str:
    link = "no longer " * remove + ACTIONS[action].link
    other = f" {link} '{other_label}'" if other_label else " to the top" * (action == "move")
    return f"{action} '{label}'{other}"
