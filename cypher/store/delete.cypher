// Delete nodes. A neighbour that loses one of its own relationships is marked to be written again.
UNWIND $uids AS uid
MATCH (n:Graphsvc {uid: uid})
CALL (n) {
  MATCH (n)-[r]-(other:Graphsvc)
  WHERE other = CASE WHEN type(r) IN $incoming THEN endNode(r) ELSE startNode(r) END
  SET other.digest = ''
}
DETACH DELETE n
