// What does the glossary publish?
MATCH (c:Graphsvc {scope: $workspace + ':concepts', status: 'published'})
WITH c ORDER BY c.id
// One record: the driver spends more on each record than on its content.
RETURN collect(c {
  .*,
  parent: head([(c)<-[:PARENT_OF]-(p) | p.id]),
  cross_listed: [(c)<-[:CROSS_LISTS]-(p) | p.id],
  related: [(c)-[:RELATED_TO]->(other) | other.id]
}) AS concepts
