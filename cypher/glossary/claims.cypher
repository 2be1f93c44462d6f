// Which of these ids are saved claims?
UNWIND $ids AS id
MATCH (c:Graphsvc {uid: $workspace + ':Claim:' + id})
RETURN c.id AS id
