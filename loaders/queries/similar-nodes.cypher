// The nodes most like the one with this id or name, whatever its label.
// $limit = 10
MATCH (run:SimgraphRun {kind: 'scoring'})
MATCH (a)-[r:SIMILAR_TO]->(b)
WHERE r.run = run.run AND (a.id = $node OR a.name = $node)
RETURN run.label AS label, b.id AS id, b.name AS name, r.score AS score, r.why AS why
ORDER BY label, a.id, r.rank
LIMIT $limit
