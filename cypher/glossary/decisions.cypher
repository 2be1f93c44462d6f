// Which decisions have curators made, in order?
MATCH (d:Graphsvc {scope: $workspace + ':decisions'})
RETURN properties(d) AS decision
ORDER BY d.sequence, d.id
