// Which terms did a gate hold back, and why?
MATCH (f:Finding {workspace: $workspace, passed: false})
WHERE f.gate IN ['frequency', 'single token', 'vote', 'parent']
RETURN f.label AS label, f.gate AS gate, f.reason AS reason, f.detail AS detail
ORDER BY gate, label
