"""The nodes of `claims extract --save`."""

from neomodel import ArrayProperty, FloatProperty, IntegerProperty, RelationshipTo, StringProperty

from graphsvc.graph.schema.base import SavedText


class Claim(SavedText):
    """A candidate. Whether it is admitted is not stored here: that follows from the latest decision about it."""

    lane = StringProperty(required=True)
    text = StringProperty(required=True)
    subject = StringProperty()
    predicate = StringProperty()
    object = StringProperty()
    qualifiers = ArrayProperty(StringProperty())
    attribution = StringProperty()
    sentence = StringProperty()
    source_hash = StringProperty(required=True)
    start = IntegerProperty()
    end = IntegerProperty()
    offset_unit = StringProperty()
    statement_type = StringProperty()
    polarity = StringProperty()
    modality = StringProperty()
    confidence = FloatProperty()
    concept_ids = ArrayProperty(StringProperty())
    method = StringProperty()
    file_key = StringProperty()  # A hash of the path that it was saved from.
    restates = RelationshipTo("Claim", "RESTATES")  # The same claim in earlier versions of that file.
