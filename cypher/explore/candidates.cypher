// Which candidates have this key?
MATCH (c:Graphsvc {key: $key, workspace: $workspace})
USING INDEX SEEK c:Graphsvc(key)
WHERE c:Candidate
RETURN c.uid AS uid, c.label AS label
ORDER BY uid
