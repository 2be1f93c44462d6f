// Which candidates have this key?
MATCH (c:Graphsvc {key: $key, workspace: $workspace})
WHERE c:Candidate
RETURN c.uid AS uid, c.label AS label
ORDER BY uid
