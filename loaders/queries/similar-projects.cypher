// The projects most like one project, and why.
// $project: Project
// $limit = 10
MATCH (run:SimgraphRun {label: 'Project', kind: 'scoring'})
MATCH (a:Project {id: $project})-[r:SIMILAR_TO]->(b:Project)
WHERE r.run = run.run
RETURN b.id AS id, b.name AS name, b.cost AS cost, b.status AS status, r.score AS score, r.why AS why
ORDER BY r.rank
LIMIT $limit
