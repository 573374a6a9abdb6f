// The projects that have raised most, with their cost and their number of donors.
// $limit = 10
MATCH (donor:Donor)-[gift:DONATED_TO]->(p:Project)
RETURN p.id AS id, p.name AS name, round(sum(gift.amount), 2) AS raised, p.cost AS cost, p.status AS status,
       count(DISTINCT donor) AS donors
ORDER BY raised DESC, id
LIMIT $limit
