// What does the glossary publish?
MATCH (c:Graphsvc {scope: $workspace + ':concepts', status: 'published'})
RETURN properties(c) AS concept,
       head([(c)<-[:PARENT_OF]-(p) | p.id]) AS parent,
       [(c)<-[:CROSS_LISTS]-(p) | p.id] AS cross_listed,
       [(c)-[:RELATED_TO]->(other) | other.id] AS related
ORDER BY c.id
