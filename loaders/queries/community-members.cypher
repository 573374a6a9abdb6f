// The members of the community with this id or name.
// $limit = 200
MATCH (run:SimgraphRun {kind: 'clustering'})
MATCH (member)-[:IN_COMMUNITY]->(c:Community)
WHERE c.run = run.run AND (c.id = $community OR c.name = $community)
RETURN member.id AS id, member.name AS name, c.name AS community
ORDER BY c.id, id
LIMIT $limit
