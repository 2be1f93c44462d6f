// Replace the tags of saved texts, from rows of a uid and its tags: each a concept's id, a score and words.
UNWIND $rows AS row
MATCH (t:Graphsvc {uid: row[0]})
SET t.tagged = $state + ':' + size(row[1])
FOREACH (old IN [(t)-[r:ABOUT]->(:Concept) | r] | DELETE old)
WITH t, row
UNWIND row[1] AS tag
MATCH (c:Graphsvc {uid: $workspace + ':Concept:' + tag[0]})
CREATE (t)-[:ABOUT {score: tag[1], words: tag[2]}]->(c)
