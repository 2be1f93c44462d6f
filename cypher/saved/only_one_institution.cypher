// What does only one institution have?
MATCH (c:Concept {workspace: $workspace, status: 'published'})
WHERE size(c.institutions) = 1
RETURN c.institutions[0] AS institution, c.level AS level, c.label AS label
ORDER BY institution, level, label
