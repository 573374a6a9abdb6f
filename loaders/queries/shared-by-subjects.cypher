// The teachers, literature, fields and prerequisites that two subjects share.
// $a: Subject
// $b: Subject
// $limit = 50
MATCH (:Subject {id: $a})-[x:TAUGHT_BY|SUPERVISED_BY|USES|IN_FIELD|REQUIRES]->(shared)<-[y]-(:Subject {id: $b})
WHERE type(x) = type(y)
RETURN DISTINCT type(x) AS edge, shared.id AS id, shared.name AS name
ORDER BY edge, id
LIMIT $limit
