// Which labels do pages file under more than one parent?
MATCH (c:Candidate {workspace: $workspace})
WHERE c.parent_key IS NOT NULL
WITH c.key AS key, c.parent_key AS parent_key, min(c.label) AS label, min(c.parent) AS parent
WITH key, min(label) AS label, collect(parent) AS parents
WHERE size(parents) > 1
RETURN label, parents
ORDER BY size(parents) DESC, label
