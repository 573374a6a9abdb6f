// The donors who gave to most of the same projects as one donor.
// $donor: Donor
// $limit = 10
MATCH (donor:Donor {id: $donor})-[:DONATED_TO]->(p:Project)<-[:DONATED_TO]-(other:Donor)
WHERE other <> donor
RETURN other.id AS id, other.name AS name, count(DISTINCT p) AS shared_projects
ORDER BY shared_projects DESC, id
LIMIT $limit
