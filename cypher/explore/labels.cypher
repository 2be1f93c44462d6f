// Which labels do the concepts have?
MATCH (c:Graphsvc {scope: $workspace + ':concepts'})
WHERE NOT c.status IN ['merged', 'split']
RETURN collect([
  c.id, c.label, c.level, c.status, head([(c)<-[:PARENT_OF]-(p) | p.label]), coalesce(c.alt_labels, [])
]) AS labels
