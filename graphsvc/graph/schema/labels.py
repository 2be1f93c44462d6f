"""The saved results of `dedupe` and `place`."""

from neomodel import RelationshipTo, StringProperty

from graphsvc.graph.schema.base import Graphsvc


class ReferenceEntry(Graphsvc):
    label = StringProperty(required=True)
    entry = StringProperty(required=True)
    file = StringProperty(required=True)


class ListedLabel(Graphsvc):
    label = StringProperty(required=True)
    file = StringProperty(required=True)
    same_as = RelationshipTo("ListedLabel", "SAME_AS")
    parents = RelationshipTo("ReferenceEntry", "PLACED_UNDER")
