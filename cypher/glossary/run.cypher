// How is the glossary published?
MATCH (r:Graphsvc {uid: $workspace + ':Run:run'})
RETURN r.title AS title, r.description AS description, r.base_iri AS base_iri, r.multi_parent AS multi_parent
