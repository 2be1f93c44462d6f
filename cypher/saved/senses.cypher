// Which labels were split into senses?
MATCH (source:Concept {workspace: $workspace})<-[:SPLIT_FROM]-(sense:Concept)<-[:PARENT_OF]-(parent:Concept)
RETURN source.label AS label, sense.label AS sense, parent.label AS parent
ORDER BY label, sense
