// Which terms did a gate hold back?
UNWIND ['frequency', 'verify', 'validate', 'run'] AS stage
MATCH (f:Graphsvc {scope: $workspace + ':' + stage, passed: false})
WHERE f.gate IN ['frequency', 'single token', 'vote', 'parent']
RETURN collect([null, f.label, null, 'held back: ' + f.reason, null, []]) AS labels
