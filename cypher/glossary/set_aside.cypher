// Which pages could the last ingest not use?
MATCH (p:Graphsvc {scope: $workspace + ':ingest'})
WHERE p.reason IS NOT NULL
RETURN p.institution AS institution, p.file AS file, p.reason AS reason
