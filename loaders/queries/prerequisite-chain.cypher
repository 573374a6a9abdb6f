// What a subject builds on, up to 12 steps back. An alternative is one of several ways in.
// $subject: Subject
// $limit = 100
MATCH path = (s:Subject {id: $subject})-[:REQUIRES*1..12]->(earlier:Subject)
WHERE earlier <> s
WITH earlier, length(path) AS steps,
     size([r IN relationships(path) WHERE coalesce(r.alternative, false)]) AS choices
RETURN earlier.id AS id, earlier.name AS name, min(steps) AS steps, min(choices) > 0 AS alternative
ORDER BY steps, id
LIMIT $limit
