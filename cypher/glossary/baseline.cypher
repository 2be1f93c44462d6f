// What did the last build make, before any decision?
MATCH (b:Graphsvc {uid: $workspace + ':Baseline:baseline'})
RETURN b[$part] AS packed
