// Subjects that build on those taken, have their prerequisites met and are not barred by them.
// $taken: [Subject]
// $limit = 10
MATCH (next:Subject)-[:REQUIRES]->(had:Subject)
WHERE had.id IN $taken AND NOT next.id IN $taken
  AND NOT EXISTS { (next)-[:EXCLUDES]->(bar:Subject) WHERE bar.id IN $taken }
WITH next, count(DISTINCT had) AS builds_on
MATCH (next)-[r:REQUIRES]->(needed:Subject)
WITH next, builds_on, CASE WHEN r.alternative THEN 'choice ' + coalesce(r.choice, 0) ELSE needed.id END AS need,
     max(CASE WHEN needed.id IN $taken THEN 1 ELSE 0 END) AS met
WITH next, builds_on, min(met) AS ready
WHERE ready = 1
OPTIONAL MATCH (run:SimgraphRun {label: 'Subject', kind: 'scoring'}), (next)-[s:SIMILAR_TO]-(known:Subject)
WHERE s.run = run.run AND known.id IN $taken
RETURN next.id AS id, next.name AS name, builds_on, coalesce(max(s.score), 0.0) AS score
ORDER BY score DESC, builds_on DESC, id
LIMIT $limit
