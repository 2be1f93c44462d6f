// How many nodes does a stage hold in all, and how many of them in the scopes that it has for each institution?
WITH $workspace + ':' + $stage AS scope
WITH COUNT { (:Graphsvc {scope: scope}) } AS own, COUNT { (n:Graphsvc) WHERE n.scope STARTS WITH scope + ':' } AS parts
RETURN own + parts AS nodes, parts
