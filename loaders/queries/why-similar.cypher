// What each facet adds to the stored score of two nodes, given by id or name.
// $limit = 50
MATCH (run:SimgraphRun {kind: 'scoring'})
MATCH (a)-[r:SIMILAR_TO]-(b)
WHERE r.run = run.run AND (a.id = $a OR a.name = $a) AND (b.id = $b OR b.name = $b)
UNWIND range(0, size(r.facets) - 1) AS i
RETURN DISTINCT run.label AS label, r.facets[i] AS facet, r.parts[i] AS part, r.score AS score
ORDER BY label, part DESC, facet
LIMIT $limit
