"""A scheme as SKOS in each RDF format. The same scheme gives the same bytes."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import TYPE_CHECKING

import orjson

from graphsvc.publish.addresses import namespace
from graphsvc.publish.protege import as_classes
from graphsvc.publish.scheme import Label, Scheme
from graphsvc.publish.triples import PREFIXES, Resource, Term, describe, expand
from graphsvc.publish.turtle import turtle

if TYPE_CHECKING:
    from rdflib import Graph
    from rdflib.term import Node


def skos_text(scheme: Scheme, rdf_format: str = "turtle", protege: bool = False) -> Iterator[str]:
    """In pieces. `rdf_format` is turtle, rdfxml, jsonld or ntriples."""
    resources = as_classes(describe(scheme)) if protege else describe(scheme)
    if rdf_format == "turtle":
        yield from turtle(resources, namespace(scheme.base_iri))
    elif rdf_format == "jsonld":
        yield _json_ld(rdf_graph(resources))
    else:
        yield rdf_graph(resources).serialize(format={"rdfxml": "xml", "ntriples": "nt"}[rdf_format])


def rdf_graph(resources: Iterable[Resource]) -> "Graph":
    from rdflib import Graph, Literal, URIRef

    def node(term: Term) -> "Node":
        if isinstance(term, str):
            return URIRef(term)
        if isinstance(term, Label):
            return Literal(term.text, lang=term.language or None)
        return Literal(Decimal(str(term)) if isinstance(term, float) else term)

    # This store gives triples back in the order they came; the default one gives them in hash order.
    graph = Graph(store="SimpleMemory", bind_namespaces="none")
    for prefix, iri in PREFIXES.items():
        graph.bind(prefix, iri)
    for subject, statements in resources:
        about = URIRef(subject)
        for name, terms in statements.items():
            predicate = URIRef(expand(name))
            for term in terms:
                graph.add((about, predicate, node(term)))
    return graph


def _json_ld(graph: "Graph") -> str:
    from rdflib.plugins.serializers.jsonld import from_rdf

    document = from_rdf(graph, context_data=PREFIXES)
    nodes = sorted(document.get("@graph", [document]), key=lambda node: node["@id"])
    options = orjson.OPT_INDENT_2 | orjson.OPT_SORT_KEYS | orjson.OPT_APPEND_NEWLINE
    return orjson.dumps({"@context": PREFIXES, "@graph": nodes}, option=options).decode()
