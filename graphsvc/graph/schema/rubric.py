"""The nodes of `score run --save`."""

from neomodel import BooleanProperty, JSONProperty, RelationshipTo, StringProperty

from graphsvc.graph.schema.base import Graphsvc


class Rubric(Graphsvc):
    """One seed, as it was when it last ran on one source."""

    name = StringProperty(required=True)
    source = StringProperty(required=True)
    seed = JSONProperty(required=True)


class Score(Graphsvc):
    """For a glossary's subject, it also SCORES that Concept or Institution."""

    subject = StringProperty(required=True)
    error = StringProperty()
    rubric = RelationshipTo("Rubric", "SCORED_BY")
    values = RelationshipTo("Value", "HAS_VALUE")


class Value(Graphsvc):
    """Its property `value` is a number, a text or a truth value, for which neomodel has no one type."""

    name = StringProperty(required=True)
    formula = StringProperty(required=True)
    inputs = JSONProperty()
    reported = BooleanProperty()
    error = StringProperty()
    uses = RelationshipTo("Value", "USES")
    counts = RelationshipTo("Item", "COUNTS")


class Item(Graphsvc):
    name = StringProperty(required=True)
    text = StringProperty(required=True)
    fields = JSONProperty()
    score = RelationshipTo("Score", "ITEM_OF")
