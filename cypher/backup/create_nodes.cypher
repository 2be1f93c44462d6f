// Create nodes from rows of labels and properties.
UNWIND $rows AS row
CREATE (n:Graphsvc:$(row[0]))
SET n = row[1]
RETURN count(*) AS written
