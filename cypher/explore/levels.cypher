// How many concepts stand at each level?
MATCH (c:Graphsvc {scope: $workspace + ':concepts', status: 'published'})
RETURN c.level AS level, count(*) AS concepts
