// Which nodes does a scope hold, and with what content?
MATCH (n:Graphsvc {scope: $scope})
RETURN collect([n.uid, n.digest]) AS digests
