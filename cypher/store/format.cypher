// Which format does this workspace's graph have?
MATCH (n:Graphsvc {uid: $workspace + ':Workspace:workspace'})
RETURN n.format AS format
