// Where do two institutions differ? Set $first and $second.
MATCH (c:Concept {workspace: $workspace, status: 'published'})
WHERE ($first IN c.institutions) <> ($second IN c.institutions)
RETURN CASE WHEN $first IN c.institutions THEN $first ELSE $second END AS only_at, c.level AS level, c.label AS label
ORDER BY level, only_at, label
