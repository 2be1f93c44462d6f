// Which published concepts have no evidence and no inferred mark?
MATCH (c:Concept {workspace: $workspace, status: 'published'})
WHERE NOT coalesce(c.inferred, false) AND NOT EXISTS { (c)<-[:SUPPORTS]-(:Candidate)<-[:SUPPORTS]-(:Evidence) }
RETURN c.id AS concept_id, c.label AS label, 'has no evidence and is not marked as inferred' AS detail
