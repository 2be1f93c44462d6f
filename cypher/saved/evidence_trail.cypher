// How does a concept rest on institutions' pages? Set $label.
MATCH (c:Concept {workspace: $workspace})
WHERE toLower(c.label) = toLower($label)
MATCH trail = (:Institution)-[:PUBLISHES]->(:Page)-[:CONTAINS]->(:Evidence)-[:SUPPORTS]->(:Candidate)-[:SUPPORTS]->(c)
RETURN trail
LIMIT 25
