// What was merged, and by which rule or decision?
MATCH (loser:Concept {workspace: $workspace})-[:MERGED_INTO]->(winner:Concept)
RETURN loser.label AS label, winner.label AS merged_into, loser.reason AS reason
ORDER BY merged_into, label
