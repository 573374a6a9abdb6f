// What a Neo4j user types first, one query a line. Each must give the same rows on both engines, and some.
MATCH (n) RETURN count(n)
MATCH (n) RETURN labels(n) AS labels, count(*) AS count ORDER BY count DESC, labels
MATCH (n) UNWIND labels(n) AS label RETURN DISTINCT label
MATCH ()-[r]->() RETURN type(r) AS type, count(*) AS count ORDER BY count DESC, type
MATCH (a)-[r]->(b) RETURN DISTINCT labels(a), type(r), labels(b)
CALL db.labels() YIELD label WHERE NOT label STARTS WITH 'Simgraph' AND COUNT { (n) WHERE label IN labels(n) } > 0 RETURN label ORDER BY label
CALL db.relationshipTypes() YIELD relationshipType AS type WHERE type STARTS WITH 'R' RETURN collect(type) IS NOT NULL, count(*)
CALL db.propertyKeys() YIELD propertyKey WHERE propertyKey IN ['name', 'score', 'nothing'] RETURN propertyKey
MATCH (n:Subject) RETURN n ORDER BY n.id LIMIT 25
MATCH (n:Subject {id: 'CS301'})-[r]-(m) RETURN n, r, m
MATCH (n:Subject {id: 'CS301'}) RETURN properties(n)
MATCH (n:Subject) UNWIND keys(n) AS key WITH key WHERE key <> '_simgraph' RETURN key, count(*)
MATCH (n:Subject {id: 'CS301'}) RETURN n {.*}
MATCH (n:Teacher) RETURN n {.*, subjects: COUNT { (n)<-[:TAUGHT_BY]-() }}
MATCH (s:Subject) RETURN s.name ORDER BY s.name SKIP 10 LIMIT 5
MATCH (s:Subject) WHERE toLower(s.name) CONTAINS 'data' OR s.id STARTS WITH 'MA' RETURN s.id, s.name
MATCH (s:Subject) WHERE s.name =~ '(?i).*learn.*' RETURN s.name
MATCH (s:Subject) RETURN s.department, count(*), avg(s.credits), min(s.name), max(s.credits)
MATCH (s:Subject) RETURN left(s.id, 2) AS prefix, toInteger(substring(s.id, 2, 1)) AS year, count(*)
MATCH (s:Subject) RETURN s.id + ' ' + toUpper(s.name), size(split(s.name, ' ')), replace(s.name, ' ', '_'), s.id || '!'
MATCH (s:Subject) RETURN CASE WHEN s.credits >= 6 THEN 'large' ELSE 'small' END AS size, count(*)
MATCH (s:Subject) OPTIONAL MATCH (s)-[:REQUIRES]->(p) WITH s, p ORDER BY p.id RETURN s.id, collect(p.id)
MATCH (s:Subject) WHERE NOT (s)-[:REQUIRES]->() RETURN s.id
MATCH (s:Subject) WHERE EXISTS { MATCH (s)-[:REQUIRES]->(p) WHERE p.department <> s.department } RETURN s.id
MATCH (s:Subject) WHERE EXISTS { MATCH (s)-[:REQUIRES]->(p) RETURN p } RETURN s.id
MATCH (t:Teacher) RETURN t.name, COUNT { (t)<-[:TAUGHT_BY]-() } AS n ORDER BY n DESC, t.name LIMIT 5
MATCH (s:Subject) RETURN s.id, size([(s)-[:REQUIRES]->(p) | p.id]) AS n
MATCH (s:Subject {id: 'CS301'}) UNWIND [(s)-[:TAUGHT_BY]->(t) | t.name] AS teacher RETURN teacher
MATCH (s:Subject) WITH s, [(s)-[:REQUIRES]->(p) WHERE p.department = s.department | p.id] AS needs RETURN s.id, size(needs), 'CS101' IN needs
MATCH (s:Subject) WITH s, COLLECT { MATCH (s)-[:REQUIRES]->(p) RETURN p.id } AS needs RETURN s.id, size(needs), 'CS101' IN needs
MATCH (s:Subject) CALL (s) { MATCH (s)-[:REQUIRES]->(p) RETURN count(p) AS n } RETURN s.id, n
MATCH (s:Subject) CALL { WITH s MATCH (s)-[r:SIMILAR_TO]->(o) RETURN o ORDER BY r.rank LIMIT 2 } RETURN s.id, o.id
MATCH (:Subject {id: 'CS301'})-[:REQUIRES*]->(p) RETURN DISTINCT p.id
MATCH (:Subject {id: 'CS301'})-[:REQUIRES*0..]->(p) RETURN DISTINCT p.id
MATCH (:Subject {id: 'CS301'})-[:REQUIRES]->{1,3}(p) RETURN DISTINCT p.id
MATCH (:Subject {id: 'CS301'})-[:REQUIRES]->+(p) RETURN DISTINCT p.id
MATCH p = (:Subject {id: 'CS301'})-[:REQUIRES*1..4]->() RETURN [n IN nodes(p) | n.id], length(p)
MATCH (:Subject {id: 'CS301'})-[:SIMILAR_TO*1..2]-(o) RETURN count(DISTINCT o)
MATCH (:Subject {id: 'CS301'})-[:SIMILAR_TO*0..2]->(o) RETURN count(DISTINCT o), count(*)
MATCH (:Subject {id: 'CS301'})-[*1..2]-(o) RETURN count(DISTINCT o)
MATCH (a:Subject {id: 'CS301'}), (b:Subject {id: 'DE101'}), p = shortestPath((a)-[*]-(b)) RETURN length(p)
MATCH p = allShortestPaths((:Subject {id: 'CS301'})-[:REQUIRES*]-(:Subject {id: 'MA101'})) RETURN [n IN nodes(p) | n.id]
MATCH (a:Subject)-[:TAUGHT_BY]->(t)<-[:TAUGHT_BY]-(b) WHERE elementId(a) < elementId(b) RETURN count(*)
MATCH (a:Subject {id: 'CS301'})-[r:SIMILAR_TO]->(b) RETURN b.name, round(r.score, 3), r.facets, r.parts, r.why ORDER BY r.rank
MATCH (a:Subject {id: 'CS301'})-[r:SIMILAR_TO]->(b) RETURN b.id, [i IN range(0, size(r.facets) - 1) | {facet: r.facets[i], part: r.parts[i]}]
MATCH (a:Subject {id: 'CS301'})-[r:SIMILAR_TO]->(b) RETURN b.id, reduce(total = 0.0, part IN r.parts | total + part), r.facets[0]
MATCH (a:Subject {id: 'CS301'})-[r:SIMILAR_TO]->(b) RETURN b.id, reduce(top = 0.0, part IN r.parts | CASE WHEN part > top THEN part ELSE top END)
MATCH ()-[r:SIMILAR_TO]->() UNWIND r.facets AS facet RETURN facet, count(*)
MATCH (a:Subject)-[r:SIMILAR_TO]->(b)-[:SIMILAR_TO]->(a) WHERE 'text' IN r.facets AND a.id < b.id RETURN a.id, b.id
MATCH (:Subject {id: 'CS301'})-[r]-() RETURN startNode(r).id, type(r), endNode(r).id
MATCH (s)-[:IN_COMMUNITY]->(c:Community) WITH c, s ORDER BY s.name RETURN c.name, c.size, collect(s.name)[0..3]
MATCH (m:Movie)<-[r:RATED]-() WITH m, avg(r.rating) AS mean, count(*) AS n WHERE n > 20 RETURN m.name, mean, n ORDER BY mean DESC, m.name LIMIT 10
MATCH (m:Movie)-[:HAS_GENRE]->(g) RETURN g.name, count(m), m.year / 10 * 10 AS decade
MATCH (u:User {id: 'u1'})-[:RATED]->()<-[:RATED]-(o)-[r:RATED]->(m) WHERE r.rating >= 4 AND NOT (u)-[:RATED]->(m) RETURN m.name, count(DISTINCT o) AS n ORDER BY n DESC, m.name LIMIT 5
MATCH (:User {id: 'u1'})-[a:RATED]->()<-[b:RATED]-(o) RETURN o.id, sum(a.rating * b.rating) / (sqrt(sum(a.rating ^ 2)) * sqrt(sum(b.rating ^ 2)))
MATCH ()-[r:RATED]->() RETURN percentileCont(r.rating, 0.5), stDev(r.rating), toFloat(count(*)) / 7
MATCH ()-[r:RATED]->() RETURN datetime({epochSeconds: r.at}).month AS month, count(*) ORDER BY month
MATCH (:Donor {id: 'd1'})-[g:DONATED_TO]->(p) RETURN p.name, date(datetime({epochSeconds: g.at})), datetime({epochSeconds: g.at}), toString(date(datetime({epochSeconds: g.at})))
MATCH ()-[g:DONATED_TO]->() WHERE g.at >= datetime('2024-03-01T00:00:00Z').epochSeconds RETURN sum(g.amount)
MATCH ()-[g:DONATED_TO]->() WITH date(datetime({epochSeconds: g.at})) AS day, g WHERE day >= date('2024-06-01') AND day < date() RETURN day, day.year, day.dayOfWeek, sum(g.amount) ORDER BY day
MATCH ()-[g:DONATED_TO]->() WHERE g.at < timestamp() / 1000 RETURN min(datetime({epochSeconds: g.at})), max(datetime({epochMillis: g.at * 1000}))
MATCH (p:Project) OPTIONAL MATCH (p)<-[g:DONATED_TO]-() RETURN p.name, p.cost, coalesce(sum(g.amount), 0) / p.cost AS share
UNWIND ['CS101', 'MA101'] AS code MATCH (s:Subject {id: code}) RETURN code, s.name
MATCH (t:Teacher) RETURN t.name AS name UNION MATCH (a:Author) RETURN a.name AS name
MATCH (t:Teacher) RETURN 'teachers' AS what, count(*) AS n UNION ALL MATCH (a:Author) RETURN 'authors' AS what, count(*) AS n
MATCH (s:Subject) WITH s, rand() AS r ORDER BY r LIMIT 5 RETURN count(*)
MATCH (s:Subject)-[:TAUGHT_BY]->(t) RETURN t, count(s) AS n ORDER BY n DESC, t.id
MATCH (s:Subject) RETURN [s.id, s.name, s.credits] AS row
MATCH (s:Subject) RETURN s.id, coalesce(s.credits, 'unknown'), toBoolean('true'), toIntegerOrNull(s.id), nullIf(s.credits, 6)
MATCH (n) WHERE n.name = 'Cryptography' RETURN n.id, n.year, n.level, n.status
