// What did each stage last keep and drop?
UNWIND $stages AS stage
MATCH (s:Graphsvc {uid: $workspace + ':Stage:' + stage})
RETURN stage, s.kept AS kept, s.dropped AS dropped, s.counters AS counters, s.notes AS notes, s.pages AS pages
