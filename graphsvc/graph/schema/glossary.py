"""The glossary's nodes."""

from neomodel import (
    ArrayProperty,
    BooleanProperty,
    FloatProperty,
    IntegerProperty,
    JSONProperty,
    RelationshipFrom,
    RelationshipTo,
    StringProperty,
)

from graphsvc.graph.schema.base import Graphsvc
from graphsvc.graph.schema.claims import Claim


def _texts(required: bool = False) -> ArrayProperty:
    return ArrayProperty(StringProperty(), required=required)


class Institution(Graphsvc):
    name = StringProperty(required=True)


class InstitutionName(Graphsvc):
    """What an institution's pages call it. Its id is the institution's."""

    name = StringProperty(required=True)


class Page(Graphsvc):
    institution = StringProperty(required=True)
    file = StringProperty(required=True)
    url = StringProperty(required=True)
    sha256 = StringProperty(required=True)
    charset = StringProperty()
    fetched_at = StringProperty()
    origin = StringProperty()
    file_key = StringProperty()
    publisher = RelationshipFrom("Institution", "PUBLISHES")


class SetAside(Graphsvc):
    """A page that cannot be used."""

    institution = StringProperty(required=True)
    file = StringProperty(required=True)
    reason = StringProperty(required=True)


class Unit(Graphsvc):
    """A college, department or centre of one institution."""

    institution = StringProperty(required=True)
    name = StringProperty(required=True)
    label = StringProperty(required=True)
    level = IntegerProperty(required=True)
    page = StringProperty()
    fields = _texts(required=True)
    owner = RelationshipFrom("Institution", "HAS_UNIT")
    parent = RelationshipFrom("Unit", "HAS_UNIT")
    pages = RelationshipFrom("Page", "BELONGS_TO")


class Candidate(Graphsvc):
    """One institution's use of a label, in one unit and under one parent. Any change gives it another id."""

    label = StringProperty(required=True)
    language = StringProperty(required=True)
    institution = StringProperty(required=True)
    level = IntegerProperty(required=True)
    parent = StringProperty()
    parent_key = StringProperty()
    unit = StringProperty()
    unit_fields = _texts()
    beside = _texts()
    names_unit = StringProperty()
    part_of = StringProperty()
    stated = BooleanProperty()
    confidence = FloatProperty()
    presence = FloatProperty()
    evidence_count = IntegerProperty()
    evidence = RelationshipFrom("Evidence", "SUPPORTS")


class Evidence(Graphsvc):
    institution = StringProperty(required=True)
    page = StringProperty(required=True)
    page_kind = StringProperty()
    text = StringProperty(required=True)
    headings = _texts(required=True)
    position = IntegerProperty()
    in_menu = BooleanProperty()
    defines = StringProperty()  # The key of the label that this sentence defines.
    found_on = RelationshipFrom("Page", "CONTAINS")


class Finding(Graphsvc):
    """What a stage found about a term, where it did not simply pass."""

    label = StringProperty(required=True)
    gate = StringProperty(required=True)
    passed = BooleanProperty()
    reason = StringProperty(required=True)
    detail = StringProperty(required=True)
    into = StringProperty()
    confidence = FloatProperty()
    sources = _texts()
    candidates = RelationshipTo("Candidate", "ABOUT")


class _Described(Graphsvc):
    """All that is said of a concept but its links."""

    __abstract_node__ = True
    label = StringProperty(required=True)
    language = StringProperty(required=True)
    level = IntegerProperty(required=True)
    status = StringProperty(required=True)
    reason = StringProperty()
    inferred = BooleanProperty()
    curated = BooleanProperty()
    core = BooleanProperty()
    confidence = FloatProperty()
    parent_confidence = FloatProperty()
    parent_reason = StringProperty()
    alt_labels = _texts(required=True)
    alt_languages = _texts()
    hidden_labels = _texts()
    definition = StringProperty()
    definition_origin = StringProperty()
    definition_sources = _texts()
    scope_note = StringProperty()
    institutions = _texts(required=True)
    evidence_count = IntegerProperty()
    matches = JSONProperty()
    successors = _texts()


class Concept(_Described):
    made_by_decision = BooleanProperty()
    candidates = RelationshipFrom("Candidate", "SUPPORTS")
    units = RelationshipFrom("Unit", "STUDIES")
    published_parent = RelationshipFrom("Concept", "PARENT_OF")
    proposed_parent = RelationshipTo("Concept", "PROPOSED_UNDER")
    cross_listed = RelationshipFrom("Concept", "CROSS_LISTS")
    related = RelationshipTo("Concept", "RELATED_TO")
    merged_into = RelationshipTo("Concept", "MERGED_INTO")
    split_from = RelationshipTo("Concept", "SPLIT_FROM")


class Original(_Described):
    """A concept as the build made it, kept while a decision changes it. Its links are ids, outside the hierarchy."""

    parent = StringProperty()
    cross_listed = _texts()
    related = _texts()
    merged_into = StringProperty()
    split_from = StringProperty()
    candidates = RelationshipFrom("Candidate", "SUPPORTED")
    concept = RelationshipTo("Concept", "BECAME")


class Proposal(Graphsvc):
    """A case for a curator: a doubtful field or parent, a possible merge, or two senses that may be one."""

    kind = StringProperty(required=True)
    subject = StringProperty(required=True)
    other = StringProperty()
    confidence = FloatProperty(required=True)
    weight = FloatProperty(required=True)
    concepts = RelationshipTo("Concept", "ABOUT")


class Decision(Graphsvc):
    sequence = IntegerProperty(required=True)
    action = StringProperty(required=True)
    about = StringProperty(required=True)
    subject = StringProperty(required=True)
    label = StringProperty(required=True)
    level = IntegerProperty()
    path = _texts()
    other = StringProperty()
    other_label = StringProperty(required=True)
    language = StringProperty()
    relevel = BooleanProperty()
    remove = BooleanProperty()
    who = StringProperty(required=True)
    when = StringProperty(required=True)
    why = StringProperty(required=True)
    undone = BooleanProperty()
    undone_by = StringProperty()
    problem = StringProperty()
    concepts = RelationshipTo("Concept", "ABOUT")
    claims = RelationshipTo(Claim, "ABOUT")


class Released(Graphsvc):
    """An IRI that a release has had, with what it last meant. Its id is the concept's."""

    label = StringProperty(required=True)
    language = StringProperty(required=True)
    level = IntegerProperty(required=True)
    path = _texts()
    contexts = _texts()
    standing = BooleanProperty()
    created = StringProperty()
    modified = StringProperty()
    fingerprint = StringProperty()


class Stage(Graphsvc):
    """What a stage last kept and dropped, and from which inputs."""

    kept = IntegerProperty(required=True)
    notes = _texts()
    dropped = JSONProperty()
    counters = JSONProperty()
    node_count = IntegerProperty()
    inputs = StringProperty()
    after = StringProperty()  # The inputs of the stage before it, when it ran.


class Run(Graphsvc):
    """The last complete build."""

    title = StringProperty(required=True)
    description = StringProperty(required=True)
    base_iri = StringProperty(required=True)
    multi_parent = BooleanProperty()
    publisher = StringProperty()
    license = StringProperty()
    institution_names = JSONProperty()
    settings = JSONProperty()
    model = StringProperty()
    stated = JSONProperty()  # The settings file's [publish] table as it then was.
    version = StringProperty()
    issued = StringProperty()
    fingerprint = StringProperty()
    revision = StringProperty()
