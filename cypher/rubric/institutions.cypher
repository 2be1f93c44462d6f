// Which institutions can be scored, and with what attributes?
MATCH (i:Graphsvc:Institution {workspace: $workspace})
RETURN i.id AS id, i.name AS name, {pages: size([(i)-[:PUBLISHES]->() | 1])} AS attributes
ORDER BY name
