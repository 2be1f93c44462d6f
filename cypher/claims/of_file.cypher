// Which claims were last saved from this file, and which earlier ones do they restate?
MATCH (c:Graphsvc)
WHERE c.scope STARTS WITH $workspace + ':claims:' AND c.file_key = $file_key
RETURN c.id AS id, c.source_hash AS source_hash, c.sentence AS sentence, c.text AS text,
  [(c)-[:RESTATES]->(earlier) | earlier.id] AS restates
