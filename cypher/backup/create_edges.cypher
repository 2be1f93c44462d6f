// Create relationships from rows of start, type, end and properties.
UNWIND $rows AS row
MATCH (start:Graphsvc {uid: row[0]})
MATCH (end:Graphsvc {uid: row[2]})
CREATE (start)-[r:$(row[1])]->(end)
SET r = row[3]
RETURN count(*) AS written
