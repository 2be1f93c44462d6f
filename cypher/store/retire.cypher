// Keep nodes that a build no longer needs, for the readers of the last glossary.
UNWIND $uids AS uid
MATCH (n:Graphsvc {uid: uid})
SET n.scope = $workspace + ':retired'
