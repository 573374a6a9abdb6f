// Similar subjects that belong to different departments, each pair once.
// $min_score = 0
// $limit = 20
MATCH (run:SimgraphRun {label: 'Subject', kind: 'scoring'})
MATCH (a:Subject)-[r:SIMILAR_TO]-(b:Subject)
WHERE r.run = run.run AND a.department < b.department AND r.score >= $min_score
RETURN a.id AS id, a.name AS name, a.department AS department,
       b.id AS other_id, b.name AS other_name, b.department AS other_department, max(r.score) AS score
ORDER BY score DESC, id, other_id
LIMIT $limit
