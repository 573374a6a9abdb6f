// Unrated movies that are like those a user rated at or above their own mean.
// $user: User
// $limit = 10
MATCH (run:SimgraphRun {label: 'Movie', kind: 'scoring'}), (user:User {id: $user})-[given:RATED]->(:Movie)
WITH user, run.run AS current, avg(given.rating) AS mean
MATCH (user)-[given:RATED]->(liked:Movie)-[r:SIMILAR_TO]->(next:Movie)
WHERE r.run = current AND given.rating >= mean - 1e-9 AND NOT (user)-[:RATED]->(next)
WITH next, liked, r ORDER BY r.score DESC, liked.id
RETURN next.id AS id, next.name AS name, round(sum(r.score), 9) AS score, collect(liked.name)[..3] AS because
ORDER BY score DESC, id
LIMIT $limit
