// With which glossary was each saved claim, fact and passage tagged, and how many tags has it now?
UNWIND [':claims:', ':facts:', ':links:', ':retired'] AS job
MATCH (t:Graphsvc)
WHERE t.scope STARTS WITH $workspace + job AND (t:Claim OR t:Fact OR t:Passage)
RETURN collect([t.uid, t.tagged, COUNT { (t)-[:ABOUT]->(:Concept) }]) AS marks
