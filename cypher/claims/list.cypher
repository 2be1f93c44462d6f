// Which claims are saved, and what is the latest decision on each? A retired claim shows only if it has one.
MATCH (c:Claim {workspace: $workspace})
WHERE $lane IS NULL OR c.lane = $lane
WITH c, head(COLLECT {
  MATCH (c)-[:RESTATES*0..1]->()<-[:ABOUT]-(d:Decision {undone: false})
  WHERE d.action IN ['accept', 'reject']
  RETURN d.action ORDER BY d.sequence DESC
}) AS action
WHERE c.scope <> $workspace + ':retired' OR (action IS NOT NULL AND NOT EXISTS { (c)<-[:RESTATES]-() })
RETURN c.id AS id, c.lane AS lane, action, c.polarity AS polarity, c.modality AS modality, c.text AS text,
  c.subject AS subject, c.predicate AS predicate, c.object AS object
ORDER BY c.source_hash, c.start, c.text
