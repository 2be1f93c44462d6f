// Which concepts are cross-listed, and where?
MATCH (parent:Concept)-[:PARENT_OF]->(c:Concept {workspace: $workspace})<-[:CROSS_LISTS]-(other:Concept)
RETURN c.label AS label, parent.label AS parent, collect(other.label) AS also_under
ORDER BY label
