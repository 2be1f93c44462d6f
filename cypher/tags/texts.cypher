// What do these saved texts say?
UNWIND $uids AS uid
MATCH (t:Graphsvc {uid: uid})
RETURN collect([uid, coalesce(t.title + '\n', '') + t.text]) AS texts
