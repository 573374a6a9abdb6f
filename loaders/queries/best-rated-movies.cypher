// The movies with the highest mean among those that have enough ratings.
// $min_ratings = 5
// $limit = 10
MATCH (:User)-[r:RATED]->(m:Movie)
WITH m, count(r) AS ratings, round(avg(r.rating), 9) AS mean
WHERE ratings >= $min_ratings
RETURN m.id AS id, m.name AS name, m.year AS year, mean, ratings
ORDER BY mean DESC, ratings DESC, id
LIMIT $limit
