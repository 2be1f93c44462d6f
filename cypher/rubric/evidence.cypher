// Which evidence supports each published concept?
MATCH (c:Graphsvc {scope: $workspace + ':concepts', status: 'published'})<-[:SUPPORTS]-(k)<-[:SUPPORTS]-(e)
WITH c, e, max(k.confidence) AS confidence
RETURN e.id + '-' + c.id AS id, e.text AS text, coalesce(e.headings, []) AS headings,
       {concept: c.label, level: c.level, institution: e.institution, page: e.page,
        in_menu: coalesce(e.in_menu, false), confidence: confidence} AS details
ORDER BY id
