// Which pages did the last ingest store?
MATCH (p:Graphsvc {scope: $workspace + ':ingest'})
WHERE p.sha256 IS NOT NULL
RETURN p.id AS id, p.institution AS institution, p.file AS file, p.url AS url, p.sha256 AS sha256,
       p.charset AS charset, p.fetched_at AS fetched_at
ORDER BY id
