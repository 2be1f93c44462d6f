// Does this workspace hold any node besides its format mark?
MATCH (n:Graphsvc)
WHERE n.uid STARTS WITH $workspace + ':' AND NOT n:Workspace
RETURN n.uid AS uid
LIMIT 1
