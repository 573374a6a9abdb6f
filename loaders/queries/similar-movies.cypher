// The movies most like one movie, and why.
// $movie: Movie
// $limit = 10
MATCH (run:SimgraphRun {label: 'Movie', kind: 'scoring'})
MATCH (a:Movie {id: $movie})-[r:SIMILAR_TO]->(b:Movie)
WHERE r.run = run.run
RETURN b.id AS id, b.name AS name, b.year AS year, r.score AS score, r.why AS why
ORDER BY r.rank
LIMIT $limit
