// Who teaches or studies a field, or anything under it? Set $label.
MATCH (field:Concept {workspace: $workspace, status: 'published'})
WHERE toLower($label) IN [name IN [field.label] + field.alt_labels | toLower(name)]
MATCH (field)-[:PARENT_OF*0..3]->(c)<-[:SUPPORTS]-(:Candidate)<-[:SUPPORTS]-(e:Evidence)
RETURN e.institution AS institution, count(DISTINCT c) AS concepts, count(DISTINCT e) AS evidence, min(e.page) AS page
ORDER BY concepts DESC, institution
