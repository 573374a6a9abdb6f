// Projects like those a donor gave to, without those whose status says that they are closed.
// $donor: Donor
// $limit = 10
MATCH (donor:Donor {id: $donor})-[:DONATED_TO]->(given:Project)
WITH DISTINCT donor, given
MATCH (run:SimgraphRun {label: 'Project', kind: 'scoring'}), (given)-[r:SIMILAR_TO]->(next:Project)
WHERE r.run = run.run AND NOT (donor)-[:DONATED_TO]->(next)
  AND NOT toLower(coalesce(next.status, '')) IN [
    'funded', 'fully funded', 'expired', 'closed', 'complete', 'completed', 'finished', 'ended', 'archived',
    'successful', 'unsuccessful', 'failed', 'cancelled', 'canceled', 'withdrawn', 'suspended', 'inactive',
    'reallocated'
  ]
WITH next, given, r ORDER BY r.score DESC, given.id
RETURN next.id AS id, next.name AS name, next.cost AS cost, round(sum(r.score), 9) AS score,
       collect(given.name)[..3] AS because
ORDER BY score DESC, id
LIMIT $limit
