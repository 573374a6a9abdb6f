// The communities of every label, largest first.
// $limit = 100
MATCH (run:SimgraphRun {kind: 'clustering'})
MATCH (c:Community)
WHERE c.run = run.run
RETURN c.of AS label, c.id AS id, c.name AS name, c.size AS size, c.cohesion AS cohesion
ORDER BY label, size DESC, id
LIMIT $limit
