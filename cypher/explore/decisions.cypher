// Which decisions are about this concept?
MATCH (:Graphsvc {uid: $workspace + ':Concept:' + $id})<-[:ABOUT]-(d:Decision)
RETURN d.id AS id, d.action AS action, d.label AS label, d.other_label AS other_label, d.who AS who,
       coalesce(d.remove, false) AS remove, d.when AS when, d.why AS why, d.undone AS undone
ORDER BY d.sequence
