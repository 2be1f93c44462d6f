"""A scheme as GraphML, for Gephi, yEd, Cytoscape and NetworkX."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from graphsvc.publish.scheme import Scheme
from graphsvc.publish.tables import concept_records, flat_record

_NODE_TYPES = {
    "label": "string",
    "level": "int",
    "iri": "string",
    "alt_labels": "string",
    "definition": "string",
    "inferred": "boolean",
    "confidence": "double",
    "evidence_count": "int",
    "institutions": "string",
}


def graphml_text(scheme: Scheme) -> str:
    """Edges run from parent to child. Each related pair has one edge."""
    root = Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    keys = [*(("node", name, kind) for name, kind in _NODE_TYPES.items()), ("edge", "relation", "string")]
    for owner, name, kind in keys:
        SubElement(root, "key", {"id": name, "for": owner, "attr.name": name, "attr.type": kind})
    graph = SubElement(root, "graph", id="glossary", edgedefault="directed")
    edges: dict[frozenset[str], tuple[str, str, str]] = {}
    for record in concept_records(scheme):
        node, cells = SubElement(graph, "node", id=record["id"]), flat_record(record)
        for name in _NODE_TYPES:
            SubElement(node, "data", key=name).text = str(cells[name])
        for other in record["related"]:
            edges.setdefault(frozenset((record["id"], other)), (record["id"], other, "related"))
        for parent in filter(None, [*record["cross_listed"], record["parent_id"]]):
            relation = "parent_of" if parent == record["parent_id"] else "cross_lists"
            edges[frozenset((parent, record["id"]))] = parent, record["id"], relation
    for source, target, relation in sorted(edges.values()):
        SubElement(SubElement(graph, "edge", source=source, target=target), "data", key="relation").text = relation
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'
