// Which nodes does this workspace hold?
MATCH (n:Graphsvc)
WHERE n.uid STARTS WITH $workspace + ':'
RETURN labels(n) AS labels, properties(n) AS properties
