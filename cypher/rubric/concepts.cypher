// Which concepts can be scored, and with what attributes?
MATCH (c:Graphsvc {scope: $workspace + ':concepts', status: 'published'})
RETURN c.id AS id, c.label AS name,
       {level: c.level, inferred: c.inferred, confidence: c.confidence, defined: coalesce(c.definition, '') <> '',
        parent: head([(c)<-[:PARENT_OF]-(p) | p.label]),
        children: size([(c)-[:PARENT_OF]->(child {status: 'published'}) | 1])} AS attributes
ORDER BY name
