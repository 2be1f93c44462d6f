// What does the top of the glossary look like?
MATCH path = (top:Concept {workspace: $workspace, level: 0})-[:PARENT_OF]->()
RETURN path ORDER BY top.label LIMIT 150
