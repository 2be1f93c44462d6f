// Which saved claims, facts and passages are about this concept, or one that was merged into it?
MATCH (:Graphsvc {uid: $workspace + ':Concept:' + $id})<-[:MERGED_INTO*0..]-()<-[about:ABOUT]-(t:Claim|Fact|Passage)
WITH t, max(about.score) AS score
WITH t, score, head(COLLECT {
  MATCH (t)-[:RESTATES*0..1]->()<-[:ABOUT]-(d:Decision {undone: false})
  WHERE d.action IN ['accept', 'reject']
  RETURN d.action ORDER BY d.sequence DESC
}) AS action
// A claim that is quarantined, rejected, or retired and never accepted stays out of sight.
WHERE coalesce(t.lane, '') <> 'quarantine' AND coalesce(action, '') <> 'reject'
  AND (t.scope <> $workspace + ':retired' OR (action = 'accept' AND NOT EXISTS { (t)<-[:RESTATES]-() }))
RETURN CASE WHEN t:Claim THEN 'claim' WHEN t:Fact THEN 'fact' ELSE 'passage' END AS kind,
       coalesce(t.name, t.id) AS id, coalesce(t.title, t.text) AS text, coalesce(t.book, t.file) AS source, score,
       t.polarity AS polarity, t.modality AS modality, t.attribution AS attribution,
       EXISTS { (t)-[:CONFLICTS_WITH]-() } AS disputed
ORDER BY score DESC, kind, text, id
