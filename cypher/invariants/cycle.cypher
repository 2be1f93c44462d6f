// Which concepts are their own ancestors?
MATCH (c:Concept {workspace: $workspace})
WHERE EXISTS { (c)<-[:PARENT_OF*]-(c) }
RETURN c.id AS concept_id, c.label AS label, 'is its own ancestor' AS detail
