// Which concepts did a build once publish that no longer stand?
MATCH (c:Graphsvc {scope: $workspace + ':concepts', released: true})
WHERE c.status <> 'published'
RETURN c.id AS id, c.label AS label, c.language AS language, c.successors AS successors
ORDER BY id
