// Which fields do the most institutions share?
MATCH (c:Concept {workspace: $workspace, status: 'published', inferred: false})
RETURN c.label AS label, c.level AS level, size(c.institutions) AS institutions
ORDER BY institutions DESC, label
LIMIT 50
