// Which departments stand under each college field?
MATCH branch = (:Concept {workspace: $workspace, status: 'published', level: 0})-[:PARENT_OF]->(:Concept)
RETURN branch
