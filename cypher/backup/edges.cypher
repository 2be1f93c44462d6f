// Which relationships join two nodes of this workspace?
MATCH (start:Graphsvc)-[r]->(end:Graphsvc)
WHERE start.uid STARTS WITH $workspace + ':' AND end.workspace = $workspace
RETURN start.uid AS start, type(r) AS type, end.uid AS end, properties(r) AS properties
