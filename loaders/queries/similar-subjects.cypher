// The subjects most like one subject, and why.
// $subject: Subject
// $limit = 10
MATCH (run:SimgraphRun {label: 'Subject', kind: 'scoring'})
MATCH (a:Subject {id: $subject})-[r:SIMILAR_TO]->(b:Subject)
WHERE r.run = run.run
RETURN b.id AS id, b.name AS name, b.department AS department, r.score AS score, r.why AS why
ORDER BY r.rank
LIMIT $limit
