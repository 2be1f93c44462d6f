// Which evidence supports these candidates, the surest first?
UNWIND $uids AS uid
MATCH (c:Graphsvc {uid: uid})<-[s:SUPPORTS]-(e)
RETURN e.text AS text, s.surface AS surface, e.institution AS institution, e.page AS page, e.headings AS headings,
       e.position AS position, c.parent AS filed_under, c.confidence AS confidence
ORDER BY confidence DESC, page, position
