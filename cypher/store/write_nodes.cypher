// Create or replace nodes, and drop the relationships that were written with them.
UNWIND $rows AS row
MERGE (n:Graphsvc {uid: row.uid})
SET n = row, n:$($label)
WITH n
MATCH (n)-[r]-(:Graphsvc)
WHERE n = CASE WHEN type(r) IN $incoming THEN endNode(r) ELSE startNode(r) END
DELETE r
