// Create relationships of one type from rows of start, end and properties.
UNWIND $rows AS row
MATCH (start:Graphsvc {uid: row[0]})
MATCH (end:Graphsvc {uid: row[1]})
CREATE (start)-[r:$($type)]->(end)
SET r = row[2]
RETURN count(*) AS written
