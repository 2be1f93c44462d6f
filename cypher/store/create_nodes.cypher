// Create nodes that are thought to be new. The uniqueness constraint refuses the batch if one is not.
UNWIND $rows AS row
CREATE (n:Graphsvc:$($label))
SET n = row
