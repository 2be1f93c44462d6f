"""The nodes of `merge modes --save`."""

from neomodel import ArrayProperty, FloatProperty, RelationshipTo, StringProperty

from graphsvc.graph.schema.base import Graphsvc


class _RooMode(Graphsvc):
    __abstract_node__ = True

    slug = StringProperty(required=True)
    name = StringProperty(required=True)
    description = StringProperty()
    role_definition = StringProperty(required=True)
    instructions = StringProperty()
    when_to_use = StringProperty()
    permissions = ArrayProperty(StringProperty())


class MergedMode(_RooMode):
    cost = FloatProperty()
    attribution = StringProperty()


class Mode(_RooMode):
    file = StringProperty()
    function = StringProperty()
    domain = StringProperty()
    occupations = ArrayProperty(StringProperty())
    skills = ArrayProperty(StringProperty())
    merged_into = RelationshipTo("MergedMode", "MERGED_INTO")
