// What does the tree look like?
MATCH (c:Graphsvc {scope: $workspace + ':concepts', status: 'published'})
RETURN collect([
  c.id, c.label, c.level, head([(c)<-[:PARENT_OF]-(p) | p.id]), c.inferred, size(c.institutions),
  COUNT { (c)-[:PARENT_OF]->() }
]) AS branches
