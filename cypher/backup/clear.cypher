// Delete one batch of this workspace's nodes, such as those of an unfinished restore.
MATCH (n:Graphsvc)
WHERE n.uid STARTS WITH $workspace + ':'
WITH n LIMIT $size
DETACH DELETE n
RETURN count(*) AS deleted
