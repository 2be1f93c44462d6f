// Which published concepts can a claim's entities be matched with?
MATCH (c:Concept {workspace: $workspace, status: 'published'})
RETURN c.id AS id, c.label AS label, c.alt_labels AS alt_labels
