// Queries, one a line, that must give the same columns and rows on both engines.
// Nodes, edges, labels and names
MATCH (n:!SimgraphState) RETURN labels(n), count(*) ORDER BY labels(n)
MATCH (n) WHERE NOT n:SimgraphState RETURN labels(n)[0] AS label, count(n)
MATCH ()-[r]->() RETURN type(r), count(*)
MATCH (s:Subject) RETURN s ORDER BY s.id
MATCH (s:Subject {id: '7'})-[r:REQUIRES|TAUGHT_BY]->(t) RETURN *
MATCH (s:Subject)-[r:SIMILAR_TO]->(t) RETURN s.id, r, t.id
MATCH (s)-[r:IN_COMMUNITY]->(c:Community) RETURN s.id, r, c
MATCH (r:SimgraphRun) RETURN r.label, r.kind, r.run
MATCH (s:Subject) RETURN s.level, s.Level, s.LEVEL, s.`two words`, s.order, s['id'], s.missing, s.year
MATCH (n:subject)<-[r:`is a`]-(m:`order by`) RETURN n.name, type(r), labels(m), m.level
MATCH (a:Teacher), (A:Subject {id: '7'}) RETURN a.id, A.id
MATCH (n:Nothing) RETURN n.name, n
MATCH (n:SUBJECT) RETURN count(*)
MATCH (n)-[r:NOTHING]->(m) RETURN count(r), collect(m.id)
MATCH (n:Subject:Teacher) RETURN count(*)
MATCH (n:Subject|Teacher) WHERE n:Teacher OR n.level > 1 RETURN n.id, n.share, n:Subject AS is
MATCH (n:!User&!Step&!Movie)-[:!SIMILAR_TO]->() RETURN DISTINCT n.id
MATCH (n {name: 'Teacher A'}) RETURN properties(n), size([k IN keys(n) WHERE k STARTS WITH 'n'])
MATCH (s:Subject) WHERE s.name CONTAINS 'create' RETURN s.name AS create, count(*) AS set ORDER BY set DESC, create;
MATCH (s:Subject) RETURN s {.id, .level, twice: s.level * 2} AS s, {b: s.name, a: {c: s.tags}}.a.c AS tags
match (s:Subject) /* a comment */ return s.id,   COUNT( * ), toUpper(s.id)
// Patterns
MATCH (a:Subject)-[:TAUGHT_BY]->(t)<-[:TAUGHT_BY]-(b) RETURN a.id, b.id, count(t)
MATCH (a)-[:REQUIRES]->(b), (c)-[:REQUIRES]->(b) RETURN a.id, c.id
MATCH (a)-[:REQUIRES]->(b) MATCH (c)-[:REQUIRES]->(b) RETURN a.id, c.id
MATCH (a:Subject)-[r]-(b) RETURN a.id, type(r), b.id
MATCH (a:Subject {id: 'S4'})--(b)--(c) RETURN b.id, c.id
MATCH (a)-[:EXCLUDES]->(a) RETURN a.id
MATCH (a)-[:REQUIRES]->(b)-[:REQUIRES]->(a) RETURN a.id, b.id
MATCH (a:Subject)-[:REQUIRES]->(b)-[:TAUGHT_BY]->(t)<-[:TAUGHT_BY]-(a) RETURN a.id, b.id, t.id
MATCH (a:Subject)-->(t:Teacher)<--(b) WHERE id(a) < id(b) RETURN count(*)
MATCH (a:Subject)-->(t:Teacher)<--(b) WHERE a <> b AND a.id < b.id RETURN a.id, b.id
MATCH (a)-[r:REQUIRES {alternative: 1}]->(b WHERE b.id <> 'S3') RETURN a.id, b.id
MATCH ()-[r:REQUIRES]->() WITH r MATCH (a)-[r]->(b) RETURN a.id, b.id, r.alternative
MATCH (a:Subject)-[:REQUIRES*]->(b) RETURN a.id, b.id
MATCH (a:Step {id: '0'})-[:NEXT*]->(b) RETURN count(b)
MATCH (a:Step)-[r:NEXT*0..2]->(b) RETURN a.id, b.id, size(r)
MATCH (a:Subject)-[r:REQUIRES*1..2]-(b) RETURN a.id, b.id, size(r)
MATCH (a:Subject {id: '7'})-[:REQUIRES|TAUGHT_BY*2]-(b) RETURN b.id
MATCH (a:Subject {id: '7'})-[:REQUIRES*..3]-(b) RETURN b.id
MATCH (a:Subject {id: 'S6'})-[*1..2]->(b) RETURN b.id
MATCH (a:Subject)-[:REQUIRES*1..3 {alternative: 1}]->(b) RETURN a.id, b.id
MATCH (a:Subject)-[:REQUIRES*1..3]->(a) RETURN a.id
MATCH (a:Subject)-[:NOTHING*0..]->(b) RETURN a.id, b.id
MATCH (a)-[:REQUIRES]->(b)-[:REQUIRES*1..3]->(c) RETURN a.id, b.id, c.id
MATCH (a)-[:REQUIRES*1..2]->(b)<-[:REQUIRES*1..2]-(c) RETURN a.id, b.id, c.id
MATCH p = (a:Subject {id: 'S6'})-[:REQUIRES*]->(b) RETURN length(p), [n IN nodes(p) | n.id], [r IN relationships(p) | r.alternative]
MATCH p = (a:Subject {id: '007'})<-[:REQUIRES*]-(b) RETURN p, last(nodes(p)).id, head(nodes(p)).id
MATCH p = (:Subject)-[:REQUIRES]->()-[:TAUGHT_BY]->() RETURN p, [r IN relationships(p) | type(r)]
MATCH p = (:Subject)-[:REQUIRES*1..3]->() WHERE all(n IN nodes(p) WHERE n.id <> 'S3') WITH p, length(p) AS n RETURN n, nodes(p)[1].id
MATCH p = (:Subject)-[:SIMILAR_TO*1..2]->() RETURN reduce(total = 1.0, r IN relationships(p) | total * r.score) AS total
MATCH p = (:Subject {id: 'S6'})-[:REQUIRES*]->() UNWIND nodes(p) AS n RETURN DISTINCT n.id
MATCH p = shortestPath((a:Step {id: '1'})-[*]-(b:Step {id: '43'})) RETURN length(p)
MATCH (a:Subject {id: 'S6'}), (b:Subject {id: '007'}), p = allShortestPaths((a)-[:REQUIRES*..9]->(b)) RETURN [n IN nodes(p) | n.id]
// OPTIONAL MATCH and subqueries
MATCH (s:Subject) OPTIONAL MATCH (s)-[r:TAUGHT_BY]->(t) RETURN s.id, r, t, labels(t), type(r), t IS NULL, t:Teacher
MATCH (s:Subject) OPTIONAL MATCH (s)-[r:TAUGHT_BY]->(t) RETURN s.id, count(t), count(*), sum(r.weight), size(collect(t)), avg(r.weight)
MATCH (s:Subject) OPTIONAL MATCH (s)-[:TAUGHT_BY]->(t) WITH s, t WHERE t IS NULL RETURN s.id
MATCH (s:Subject) OPTIONAL MATCH (s)-[:TAUGHT_BY]->(t) WHERE s.level IS NULL OR t.share > s.level RETURN s.id, t.id
MATCH (s:Subject) OPTIONAL MATCH (s)-[:TAUGHT_BY]->(t) WHERE t.share > s.level RETURN s.id, t.id
MATCH (s:Subject) OPTIONAL MATCH (s)-[:TAUGHT_BY]->(t) WHERE s.open RETURN s.id, t.id
MATCH (s:Subject) OPTIONAL MATCH (s)-[:NOTHING]->(t:Nobody) RETURN s.id, t.name, t
MATCH (s:Subject) OPTIONAL MATCH (s)-[:REQUIRES]->(r) OPTIONAL MATCH (r)-[:TAUGHT_BY]->(t) RETURN s.id, r.id, t.id
MATCH (s:Subject) OPTIONAL MATCH (s)-[:REQUIRES]->(r) MATCH (r)-[:TAUGHT_BY]->(t) RETURN s.id, r.id, t.id
MATCH (s:Subject) OPTIONAL MATCH (s)-[:REQUIRES]->(r) OPTIONAL MATCH (s)-[:TAUGHT_BY]->(t) RETURN s.id, count(DISTINCT r), count(DISTINCT t), count(*)
MATCH (s:Subject) OPTIONAL MATCH (s)-[:REQUIRES]->(r) OPTIONAL MATCH (s)-[:TAUGHT_BY]->(t) RETURN s.id, coalesce(r, t, s).id
MATCH (s:Subject) OPTIONAL MATCH (s)-[:REQUIRES]->(r) MATCH (r) RETURN s.id, r.id
MATCH (s:Subject) OPTIONAL MATCH (s)-[:REQUIRES]->(r) OPTIONAL MATCH (r)-[:TAUGHT_BY]->(t)<-[:TAUGHT_BY]-(s) RETURN s.id, r.id, t.id
MATCH (s:Subject) OPTIONAL MATCH p = (s)-[:REQUIRES]->() RETURN s.id, length(p), p IS NULL
MATCH (s:Subject) OPTIONAL MATCH p = (s)-[r:REQUIRES*2..3]->() RETURN s.id, length(p), size(r)
MATCH (a:Subject), (b:Subject) OPTIONAL MATCH (a)-[r:SIMILAR_TO]-(b) RETURN a.id, b.id, r.score
MATCH (s:Subject) OPTIONAL MATCH (t:Teacher {share: s.level}) RETURN s.id, t.id
OPTIONAL MATCH (s:Subject {id: 'none'}) RETURN s, s.name
MATCH (s:Subject) WHERE NOT (s)-[:REQUIRES]->() AND (s)-[:TAUGHT_BY]->(:Teacher {id: 't1'}) RETURN s.id
MATCH (s:Subject) WHERE (s)-[:REQUIRES]->() OR s.level = 2 RETURN s.id
MATCH (a:Subject), (b:Subject) WHERE NOT exists((a)-[:REQUIRES]-(b)) AND a.id < b.id RETURN count(*)
MATCH (s:Subject) WHERE EXISTS { MATCH (s)-[:TAUGHT_BY]->(t) WHERE t.share >= s.level } RETURN s.id
MATCH (s:Subject) WHERE NOT EXISTS { (s)-[:REQUIRES]->(r) WHERE NOT r.id IN ['7', 'S3'] } RETURN s.id
MATCH (s:Subject) WHERE NOT EXISTS { (s)-[:REQUIRES]->(r) WHERE NOT (r)-[:TAUGHT_BY]->() } RETURN s.id
MATCH (s:Subject) WHERE (s)-[:REQUIRES*]->({id: '007'}) RETURN s.id
MATCH (s:Subject) RETURN s.id, COUNT { (s)--() } AS degree, EXISTS { (s)-[:REQUIRES]->() } AS needs ORDER BY degree DESC, s.id
MATCH (s:Subject) RETURN s.id, COUNT { (s)-[:TAUGHT_BY]->(t) WHERE coalesce(s.level, 0) < t.share } AS n
MATCH (s:Subject) RETURN s.id ORDER BY COUNT { (s)<-[:REQUIRES]-() } DESC, s.id LIMIT 3
MATCH (s:Subject) OPTIONAL MATCH (s)-[:REQUIRES]->(r) RETURN s.id, COUNT { (r)-->() } AS n, EXISTS { (r)-->() } AS e
// Grouping and order
MATCH (s:Subject) WITH s ORDER BY s.order DESC LIMIT 3 RETURN collect(s.id), avg(s.order)
MATCH (m:Movie)<-[r:RATED]-() WITH m, count(r) AS n ORDER BY n DESC, m.id LIMIT 3 RETURN collect(m.id), avg(n)
MATCH (u:User)-[r:RATED]->(m) WITH u, m ORDER BY m.id DESC RETURN u.id, collect(m.id), collect(m.id)[..2]
MATCH (u:User)-[r:RATED]->(m) WITH m, u ORDER BY u.id RETURN m.name, collect(DISTINCT u.id)
MATCH (u:User)-[r:RATED]->(m) RETURN m.year, count(DISTINCT u), count(*), sum(r.rating), count(DISTINCT m), min(u.id), max(r.rating)
MATCH (u:User)-[r:RATED]->(m) RETURN count(DISTINCT m.year), count(m.year), sum(DISTINCT r.rating), avg(DISTINCT m.year), sum(m.year) / count(*)
MATCH (u:User)-[r:RATED]->(m) RETURN m.id, round(avg(r.rating), 2) AS mean, stDev(r.rating), stDevP(r.rating) ORDER BY mean DESC, m.id
MATCH (u:User)-[r:RATED]->(m) RETURN r.rating, percentileCont(m.year, 0.37), percentileDisc(m.year, 0.5)
MATCH (u:User)-[r:RATED]->(m) RETURN m.name, u.id, m.year ORDER BY m.name DESC, m.year, u.id DESC
MATCH (u:User)-[r:RATED]->(m) RETURN m.name, u.id, m.year ORDER BY m.year DESC, m.name, u.id SKIP 1500 LIMIT 700
MATCH (u:User)-[r:RATED]->(m) RETURN m.year, u.id ORDER BY m.year, u.id LIMIT 5
MATCH (u:User)-[r:RATED]->(m) RETURN m.year, u.id ORDER BY m.year DESC, u.id LIMIT 5
MATCH (u:User)-[r:RATED]->(m) RETURN u.id, sum(CASE WHEN r.rating >= 4 THEN 1 ELSE 0 END) * 1.0 / count(*), count(m.year), sum(1), sum(size(u.id))
MATCH (u:User {id: '1'})-[a:RATED]->(m)<-[b:RATED]-(v)-[c:RATED]->(n) WHERE c.rating > 3 AND NOT (u)-[:RATED]->(n) RETURN n.id, count(*) AS n2, sum(a.rating * b.rating) ORDER BY n2 DESC, n.id LIMIT 5
MATCH (u:User {id: '1'})-[:RATED]->(m) WITH u, collect(m) AS seen MATCH (n:Movie) WHERE NOT n IN seen RETURN n.id
MATCH (u:User {id: '1'})-[:RATED]->(m) WITH collect(m.id) AS seen MATCH (n:Movie) OPTIONAL MATCH (n)<-[:RATED]-(v) WHERE v.id IN seen RETURN n.id, count(v)
MATCH (s:Subject) WHERE s.level > 99 RETURN count(*), sum(s.level), sum(s.share), collect(s.id), avg(s.level), min(s.name), collect(s), stDev(s.level)
MATCH (s:Subject) WHERE s.level > 99 RETURN 'all' AS what, count(*)
MATCH (s:Subject) RETURN 'all' AS what, count(*), sum(s.missing), collect(s.missing), count(s.missing), max(s.missing), min(s.open)
MATCH (s:Subject) RETURN s.level, s.open, count(*) ORDER BY count(*) DESC, s.level, s.open DESC
MATCH (s:Subject) RETURN s.tags, count(*), s.missing
MATCH (s:Subject) RETURN DISTINCT s.level, s.level AS again ORDER BY s.level DESC
MATCH (s:Subject) RETURN s.id AS s ORDER BY s DESC SKIP 2
MATCH (s:Subject) RETURN s.id, s.share ORDER BY s.share DESC, s.id LIMIT 6
MATCH (s:Subject) RETURN s.id ORDER BY s.name, s.missing, 1, s.id
MATCH (s:Subject) RETURN s.id LIMIT 0
MATCH (s:Subject) WITH s.id AS id WHERE s.level > 1 RETURN id
MATCH (s:Subject) WITH s ORDER BY s.id LIMIT 5 WHERE s.level > 0 RETURN s.id
MATCH (s:Subject) WITH s ORDER BY s.id DESC WHERE s.level > 0 RETURN s.id
MATCH (s:Subject) WITH s.id AS id, s.level AS level ORDER BY id LIMIT 5 WITH * WHERE level > 0 RETURN *
MATCH (s:Subject) WITH s ORDER BY s.id LIMIT 4 MATCH (s)-[:TAUGHT_BY]->(t) RETURN s.id, t.id
MATCH (s:Subject) WITH s ORDER BY s.id LIMIT 4 MATCH (s)-[:REQUIRES]->(t) WHERE s.level > 1 RETURN s.id, t.id
MATCH (s:Subject)-->(t:Teacher) WITH t, count(*) AS n WHERE n > 3 MATCH (t)<--(o) RETURN t.name, n, o.id
MATCH (s:Subject)-->(t:Teacher) WITH DISTINCT t AS who RETURN who ORDER BY who.name
MATCH (s:Subject)-->(t:Teacher) RETURN t, count(s) + t.share AS n ORDER BY t.name
MATCH (s:Subject)-->(t:Teacher) WITH t, s ORDER BY s.id RETURN t.id, collect({id: s.id, level: s.level})[0..2] AS top, head(collect(s)).id
MATCH (s:Subject)-->(t:Teacher) WITH t, s ORDER BY s.id WITH t, collect(s)[0] AS first MATCH (first)-->(x) RETURN t.id, x.id
MATCH (s:Subject) WITH collect(s) AS every, count(*) AS n UNWIND every AS s MATCH (s)-[:REQUIRES]->(r) RETURN s.id, r.id, n
MATCH (s:Subject) WITH count(*) AS total MATCH (s:Subject) RETURN s.level, total, 100 * count(*) / total
MATCH (s:Subject) WITH max(s.level) AS top MATCH (s:Subject {level: top}) RETURN s.id
MATCH (s:Subject) UNWIND s.tags AS tag RETURN tag, count(*) ORDER BY tag
UNWIND ['7', '007', '7', null, 'none'] AS id MATCH (s:Subject {id: id}) RETURN id, s.level
UNWIND ['7', '007', '7', null, 'none'] AS id OPTIONAL MATCH (s:Subject {id: id}) RETURN id, s.level
WITH 2 AS low, 'S' AS start, null AS nothing MATCH (s:Subject) WHERE s.level >= low AND s.id STARTS WITH start RETURN s.id, low, nothing
UNWIND [] AS x RETURN count(*)
UNWIND null AS x RETURN x
MATCH (s:Subject) RETURN s.level AS x UNION MATCH (t:Teacher) RETURN t.share AS x
MATCH (s:Subject) RETURN s.id AS x ORDER BY x LIMIT 2 UNION ALL RETURN '7' AS x
// Values
RETURN 7 / 2, -7 / 2, -7 % 2, 7 / 2.0, 2 ^ 3, -2 ^ 2, 5.5 % 2, 1 + 2 * 3 - 4, 1e3, 1.5e-9, .5, 0x1F, 1_000, 1 < 2 < 3, (1) - (2)
RETURN round(2.5), round(-2.5), round(2.675, 2), round(-2.675, 2), round(1.005, 2), round(-2.5, 0), round(7), floor(-2.5), ceil(2), sign(-0.2), abs(-3), sqrt(2), log(2), log10(1000), exp(1.5), sin(1), cos(pi())
RETURN toString(1.5), toString(2.0), toString(1e7), toString(0.00012), toString(-12), toString(true), toString(null), 'n' + 1, 2.5 + 'x', 'a' + null
RETURN toInteger(2.7), toInteger(-2.7), toInteger('007'), toInteger('2.9'), toInteger('x'), toInteger(' 1'), toInteger(''), toInteger(true), toFloat('1e2'), toFloat(' 1'), toFloat('x'), toFloat(3)
RETURN substring('héllo', 1), substring('héllo', 1, 2), substring('ab', 5), left('abc', 0), right('abc', 2), right('abc', 9), split('a,,b,', ','), split('', ','), split('ab', ''), replace('aXa', 'a', ''), trim(' a\t\n')
RETURN 'it\'s', "a\"b", 'a\\b', 'é\u00e9\ud83d\udc4d', 'a\nb', '' CONTAINS '', 'a' CONTAINS '', 'a' STARTS WITH '', 'a' ENDS WITH '', '' STARTS WITH '', 'B' < 'a', 'é' > 'z'
RETURN range(0, 3), range(3, 1), range(5, 0, -2), [1, 2, 3][0], [1, 2, 3][-1], [1, 2, 3][3], [1, 2, 3][-4], [1, 2, 3][1..], [1, 2, 3][..-1], [1, 2, 3][-9..9], [1, 2, 3][2..1], [1, 2, 3][0..0], [1] + [2.5], [1] + 2, [], [[1], []], [][0]
RETURN 1 IN [2, null], 0 IN [2, null], 2 IN [2, null], null IN [1], null IN [], 1 IN [1.0], '1' IN [1], 1 = '1', 1 <> '1', 1 < 'a', null = null, 1 = 1.0, [1] = [1], true XOR null, NOT null, null OR true
MATCH (s:Subject) RETURN s.id, size(s.name), toUpper(s.name), toLower(s.name), reverse(s.id), ltrim(s.name), rtrim(s.name), split(s.name, ' ')[0], isEmpty(s.name), s.id + ': ' + s.`two words`
MATCH (s:Subject) RETURN s.id, s.tags, size(s.tags), s.tags[0], s.tags[-1], s.tags[s.level], s.tags[1..], s.tags[..s.level], head(s.tags), last(s.tags), s.tags + 'z', s.tags = ['a', 'b'], 'a' IN s.tags, s.missing IN s.tags
MATCH (s:Subject) WHERE s.tags IS NOT NULL RETURN s.id, tail(s.tags), coalesce(s.tags, []) + ['z'], reduce(all = '', t IN s.tags | all + t)
MATCH (s:Subject) RETURN s.id, [t IN s.tags WHERE t > 'a' | toUpper(t) + s.id], [x IN range(1, 3) WHERE x > s.level], [x IN [1, 2] | x * s.share], [t IN s.tags | 1]
MATCH (s:Subject) RETURN s.id, any(t IN s.tags WHERE t = 'a'), all(t IN s.tags WHERE t < 'd'), none(x IN [1, 2] WHERE x = s.level), single(t IN s.tags WHERE t > 'b'), all(x IN [1, null] WHERE x = s.level)
MATCH (s:Subject) WHERE any(t IN s.tags WHERE t IN ['c', 'd']) RETURN s.id
MATCH (s:Subject) RETURN s.id, CASE s.level WHEN 1 THEN 'one' WHEN null THEN 'null' ELSE 'other' END, CASE WHEN s.level = 0 THEN 0 ELSE 6 / s.level END, CASE WHEN s.open THEN s.share ELSE 1 END
MATCH (s:Subject) RETURN s.id, coalesce(s.missing, s.level, -5), coalesce(s.share, 0) / 2, toString(s.share), toInteger(s.share), round(s.share, 1), -s.level, s.level IN [1, 2], [s.level, 1], s.level IN [s.order, s.share]
MATCH (s:Subject) WHERE s.id = 7 OR s.level = '1' OR s.level STARTS WITH '1' RETURN s.id
MATCH (s:Subject) WHERE NOT s.level > 1 OR NOT s.open RETURN s.id
MATCH (s:Subject) WHERE s.level < 1.5 AND s.share > 0 RETURN s.id
MATCH (s:Subject) WHERE s.name =~ '(?i)intro.*ALG\\w+\\d' OR s.name =~ 'create' OR s.name =~ '(?iu)ök(?=o).*' RETURN s.id
MATCH (s:Subject) WHERE toLower(s.name) CONTAINS 'algo' OR s.name ENDS WITH '👍🏽' RETURN s.name
MATCH (s:Subject) WHERE s.name CONTAINS '"\'\\ $x {y} LOAD FROM x\n' RETURN s.id
MATCH (s:Subject) WHERE false RETURN s.id
MATCH (s:Subject) WHERE null RETURN count(*)
MATCH (a)-[r:SIMILAR_TO]->(b) UNWIND range(0, size(r.facets) - 1) AS i RETURN a.id, b.id, r.facets[i], r.parts[i]
// Order that lasts through later clauses
MATCH (u:User)-[r:RATED]->(m) WITH m, count(*) AS n ORDER BY n DESC, m.id RETURN DISTINCT m.name LIMIT 3
MATCH (m:Movie) WITH m ORDER BY m.year DESC, m.id LIMIT 9 MATCH (m)<-[r:RATED]-() WITH m, count(r) AS n RETURN collect(m.id), collect(n)
MATCH (m:Movie) WITH m ORDER BY m.year, m.id OPTIONAL MATCH (m)<-[r:RATED]-({id: '3'}) RETURN m.id, r.rating LIMIT 12
MATCH (m:Movie) WITH m ORDER BY m.id DESC WHERE (m)<-[:RATED]-({id: '3'}) RETURN collect(m.id)
MATCH (m:Movie) WITH m ORDER BY m.id DESC WITH m, COUNT { (m)<--() } AS n RETURN collect(n)
MATCH (u:User)-[r:RATED]->(m) WITH u, count(*) AS n RETURN n, count(*) AS users ORDER BY n
MATCH (u:User)-[r:RATED]->(m) WITH u, count(m) AS n, sum(r.rating) AS s WITH n, count(u) AS c, sum(s) AS s RETURN count(n), sum(s), sum(c)
MATCH (s:Subject) OPTIONAL MATCH (s)-[:REQUIRES]->(r) WITH s, count(*) AS a OPTIONAL MATCH (s)-[:TAUGHT_BY]->(t) RETURN s.id, a, count(*) AS b
MATCH (u:User)-[:RATED]->(m)<-[:RATED]-(v) RETURN count(*), count(u), count(DISTINCT v), sum(m.year), avg(m.year), size(collect(m.id))
MATCH (u:User)-[:RATED]->(m) MATCH (u)-[r:RATED]->(n) RETURN u.id, count(*), count(m), count(n.year), sum(r.rating), avg(m.year), size(collect(u.id))
MATCH (a:Teacher), (b:Subject) RETURN a.share, count(*), count(b.level), sum(a.share), sum(b.level)
MATCH (a:Teacher), (b:Subject) RETURN a.id, b.id, a.share + b.level, [a.id, b.id], {a: a.share, b: b.level}, coalesce(a.share, b.level), CASE WHEN a.share > b.level THEN a.id ELSE b.id END
MATCH (s:Subject)-[r:TAUGHT_BY]->(t) RETURN s.id, t.id, [x IN s.tags WHERE x > 'a' | x + t.id], t.id IN s.tags, s.tags[t.share - 1], s.tags + t.id, s.tags + s.tags
MATCH (s:Subject)-[r:TAUGHT_BY]->(t) RETURN s.id, t.id, [x IN [1, 2, 3] WHERE x > t.share OR x = s.level], [x IN range(0, coalesce(t.share, 0)) | x + s.level], any(x IN s.tags WHERE x > 'b' AND r.weight > 0.5)
MATCH (u:User)-[r:RATED]->(m) WITH u, collect(r.rating) AS l RETURN u.id, size([x IN l WHERE x > 3]), size([x IN l WHERE x > size(u.id)]), reduce(s = 0, x IN l | s + x), all(x IN l WHERE x > 1), size([x IN l | x * size(u.id)])
MATCH (u:User)-[r:RATED]->(m) WITH u, m ORDER BY m.id WITH u, collect(m) AS l WHERE size(l) > 6 RETURN u.id, [x IN l WHERE x.year > 1994 | toUpper(x.name) + u.id], l[10].id, l[10] IS NULL, l[12], labels(l[10])
MATCH (u:User)-[r:RATED]->(m) WITH u ORDER BY u.id, m.id WITH collect(u.id) AS l RETURN size(l), size([x IN l WHERE x > '2']), [x IN l | x + '!'][2500], l[-1]
MATCH (u:User)-[r:RATED]->(m) WHERE r.rating > 2 AND m.year > 1992 RETURN u.id, m.id, split(m.name, ' ')[size(u.id)], [x IN split(m.name, ' ') WHERE size(x) > 3], toString(m.year) + '/' + r.rating, coalesce(m.year, 0) % 4 IN [1, 2]
MATCH (u:User)-[r:RATED]->(m) WHERE CASE WHEN m.year IS NULL THEN r.rating = 1 ELSE m.year = 1991 END RETURN count(*)
MATCH (u:User)-[r:RATED]->(m) WHERE NOT (m.year > 1993 AND r.rating > 2) XOR u.id ENDS WITH '1' RETURN count(*)
MATCH (u:User)-[r:RATED]->(m) WHERE m.year = r.rating + 1990 RETURN count(*)
MATCH (a:Subject), (b:Subject) WHERE a.level = b.level AND a.share <> b.share RETURN a.id, b.id
MATCH (a:Subject), (b:Subject) WHERE a.level = b.share RETURN a.id, b.id
MATCH (a:Subject), (b:Subject) WHERE size([t IN a.tags WHERE t IN b.tags]) > 1 RETURN a.id, b.id
MATCH (a:Subject)-->(t:Teacher) WITH a, collect(t) AS ts MATCH (b:Subject)-->(u:Teacher) WITH a, b, ts, collect(u) AS us RETURN a.id, b.id, size([t IN ts WHERE t IN us])
MATCH (a:Subject)-->(t:Teacher) WITH a, collect(t.id) AS ts MATCH (b:Subject)-->(u:Teacher) WITH a, b, ts, collect(u.id) AS us RETURN a.id, b.id, size([t IN ts WHERE t IN us]), size(ts + [u IN us WHERE NOT u IN ts])
MATCH (a:Subject)-->(t:Teacher) WITH collect(DISTINCT a) + collect(DISTINCT t) AS both UNWIND both AS n RETURN n.id, labels(n)
MATCH (a:Subject)-[r:TAUGHT_BY]->(t) WITH t, collect(r) AS rs UNWIND rs AS r RETURN t.id, r.weight, type(r), r
MATCH (a:Subject)-[r:TAUGHT_BY]->(t) RETURN DISTINCT r, a.open, count(DISTINCT r)
MATCH (a:Subject)-[r:TAUGHT_BY]->(t) RETURN t.id, count(DISTINCT a.tags), count(DISTINCT a.open), size(collect(DISTINCT a.level)), size(collect(DISTINCT a.tags)), count(DISTINCT {l: a.level})
MATCH (s:Subject) OPTIONAL MATCH (s)-[:REQUIRES]->(r) RETURN r, count(*), r {.id} AS m
MATCH (s:Subject) OPTIONAL MATCH (s)-[:REQUIRES]->(r) WITH s, r ORDER BY r.id, s.id RETURN collect(r.id), size(collect(r)), collect(r {.id})
MATCH (s:Subject) OPTIONAL MATCH (s)-[:REQUIRES]->(r) WITH DISTINCT r RETURN r, r.level, keys(r) IS NULL
MATCH (s:Subject) OPTIONAL MATCH (s)-[:REQUIRES]->(r) WITH s, coalesce(r.level, 0) AS l, s.id + 'x' AS k, 1 AS one RETURN s.id, l, k, one
MATCH (s:Subject) WITH s, 1 AS one OPTIONAL MATCH (s)-[:REQUIRES]->(r) WITH s, r, one, 1 AS two RETURN s.id, one, two, r.id
MATCH (s:Subject) WITH s, s.level AS l OPTIONAL MATCH (s)-[:TAUGHT_BY]->(t) WHERE t.id <> 't1' RETURN s.id, l, s.level, t.id
MATCH (s:Subject) WITH s.level AS l, count(*) AS n MATCH (t:Teacher) WHERE t.share = n OR l IS NULL RETURN l, n, t.id
MATCH (s:Subject)-[:TAUGHT_BY]->(t) OPTIONAL MATCH (t)<-[:TAUGHT_BY]-(o) WHERE o <> s AND o.level = s.level RETURN s.id, t.id, o.id
MATCH (s:Subject)-[r:TAUGHT_BY]->(t) WHERE EXISTS { (t)<-[q:TAUGHT_BY]-(o) WHERE q.weight > r.weight } RETURN s.id, t.id
MATCH (s:Subject)-[r:TAUGHT_BY]->(t) RETURN s.id, t.id, COUNT { (t)<--(o) WHERE o.id > s.id } AS n, COUNT { (t)<--() } AS m, COUNT { (t)<--() } + 1 AS k
MATCH (s:Subject) WHERE COUNT { (s)-[:TAUGHT_BY]->() } > 1 OR NOT (s)<-[:REQUIRES]-() RETURN s.id
MATCH (s:Subject) RETURN COUNT { (s)-[:TAUGHT_BY]->() } AS n, count(*), sum(COUNT { (s)<-[:REQUIRES]-() })
MATCH (s:Subject) RETURN s.id, CASE WHEN (s)-[:REQUIRES]->() THEN 'needs' ELSE 'free' END
MATCH (s:Subject) WHERE NOT EXISTS { MATCH (o:Subject) WHERE o.level > s.level } RETURN s.id
MATCH (s:Subject) WHERE EXISTS { MATCH (t:Teacher {id: 't0'}) } RETURN s.id, COUNT { (:Teacher) } AS n
RETURN COUNT { (:Teacher) } AS teachers, EXISTS { (:Nobody) } AS nobody, COUNT { ()-[:REQUIRES]->() } AS edges
MATCH (s:Subject) OPTIONAL MATCH (t:Teacher) WHERE t.share > 3 RETURN s.id, t.id
MATCH (s:Subject) OPTIONAL MATCH (t:Teacher) WHERE t.share > 30 RETURN s.id, t.id
MATCH (s:Subject) OPTIONAL MATCH (s:Subject {level: 1})-[:TAUGHT_BY]->(t) RETURN s.id, t.id
MATCH (s:Subject) OPTIONAL MATCH (s)-[:REQUIRES]->(r), (s)-[:TAUGHT_BY]->(t) RETURN s.id, r.id, t.id
MATCH (s:Subject) OPTIONAL MATCH (s)-[:REQUIRES*]->(r) RETURN s.id, count(DISTINCT r)
MATCH (s:Subject) OPTIONAL MATCH (s)-[:REQUIRES]->(r) WHERE NOT (r)-[:REQUIRES]->() RETURN s.id, r.id
MATCH (s:Subject) WITH s, s.id IN ['7', 'S5'] AS picked OPTIONAL MATCH (s)-[:REQUIRES]->(r) WHERE picked RETURN s.id, r.id
MATCH (s:Subject) MATCH (s) WHERE s.level > 1 MATCH (s:Subject {open: true}) RETURN s.id
MATCH (s:Subject)-[:REQUIRES]->(r) MATCH (r)-[:REQUIRES]->(s) RETURN s.id
MATCH (s:Subject)-[:REQUIRES]->(r) WITH s, r MATCH (s)-[:TAUGHT_BY]->(t), (r)-[:TAUGHT_BY]->(u) RETURN s.id, t.id, u.id
MATCH (a)-[:REQUIRES]-(b)-[:REQUIRES]-(c)-[:REQUIRES]-(a) RETURN a.id, b.id, c.id
MATCH (a:Subject {id: 'S5'})-[r]-(b)-[q]-(c) RETURN type(r), b.id, type(q), c.id, q.weight, r.alternative
MATCH p = (a:Subject {id: '7'})-[:REQUIRES]-(b)<-[:REQUIRES*1..2]-(c) RETURN [n IN nodes(p) | n.id]
MATCH p = (a:Subject)-[:REQUIRES*1..3]-(b:Subject {id: '007'}) RETURN [n IN nodes(p) | n.id], [r IN relationships(p) | r.alternative]
MATCH p = (a:Subject)<-[r:REQUIRES*1..3]-(b:Subject {id: 'S6'}) RETURN [n IN nodes(p) | n.id], [x IN r | x.alternative]
MATCH p = (a:Subject {id: '7'}) RETURN length(p), p
MATCH p = (a:Subject)-[:REQUIRES*]->(b) RETURN a.id, b.id, min(length(p)), count(p), count(DISTINCT p)
MATCH p = (a:Subject)-[:REQUIRES*]->(b) WHERE NOT (b)-[:REQUIRES]->() RETURN [n IN nodes(p) | n.id] AS chain ORDER BY length(p) DESC, chain LIMIT 3
MATCH (a:Subject), (b:Subject) WHERE a.id < b.id OPTIONAL MATCH p = shortestPath((a)-[:REQUIRES|TAUGHT_BY*]-(b)) RETURN a.id, b.id, length(p)
MATCH (s:Subject) WITH s SKIP 20 RETURN count(*)
MATCH (s:Subject)-->(t) WITH s LIMIT 3 RETURN count(*)
MATCH (s:Subject) WITH s LIMIT 3 MATCH (t:Teacher) RETURN count(*)
MATCH (u:User)-[:RATED]->(m) WITH DISTINCT m.year AS y LIMIT 4 RETURN count(*)
MATCH (u:User)-[:RATED]->(m) WITH m.id AS id, count(*) AS n LIMIT 40 RETURN sum(n)
MATCH (u:User)-[:RATED]->(m) WITH u, m SKIP 5 LIMIT 2100 RETURN count(*)
MATCH (u:User)-[:RATED]->(m) RETURN 1 AS one SKIP 2 LIMIT 5
MATCH (s:Subject) RETURN s.id, s.name ORDER BY s.open DESC, s.share * -1, toLower(s.name) DESC, s.id LIMIT 7
MATCH (s:Subject) RETURN s.id ORDER BY s.tags, s.id
UNWIND [{id: '7', w: 1.5}, {id: '007', w: 2}] AS row MATCH (s:Subject {id: row.id}) RETURN s.level, row.w, row
UNWIND [1, 2, 2] AS a UNWIND [a, 3] AS b RETURN a, b, count(*)
UNWIND [1, 1] AS a MATCH (s:Subject {id: '7'}) UNWIND s.tags + ['x', 'x'] AS b RETURN a, b
UNWIND [3, 1, 2, null] AS a WITH a ORDER BY a DESC RETURN collect(a), count(a), count(*)
WITH [1, 2, 3] AS l, 'x' AS s RETURN [x IN l WHERE x > 1], l[1], size(l), 2 IN l, s + s, reverse(l), [x IN l | [x, x]], [x IN l | {x: x}]
// Subqueries, comprehensions and paths
MATCH (s:Subject) CALL (s) { MATCH (s)-[:REQUIRES]->(r) WITH count(r) AS n RETURN n + s.order AS m } RETURN s.id, m
MATCH (s:Subject) OPTIONAL CALL (s) { MATCH (s)-[:REQUIRES]->(r) RETURN r } RETURN s.id, r.id
MATCH (t:Teacher) CALL { MATCH (t:Subject) RETURN count(t) AS n } RETURN t.id, n
CALL { MATCH (t:Teacher) RETURN t.share AS x UNION MATCH (s:Subject) RETURN s.share AS x } RETURN count(*), count(x)
MATCH (s:Subject) RETURN s.id, COLLECT { MATCH (s)-->(o) RETURN DISTINCT o.id ORDER BY o.id DESC LIMIT 2 }
MATCH (s:Subject) RETURN s.id, size([p = (s)-[:REQUIRES|EXCLUDES]-(o) WHERE o:Subject | length(p)]), COUNT { MATCH (s)--(o) RETURN DISTINCT o }
MATCH (s:Subject) WHERE EXISTS { MATCH (s)-[:TAUGHT_BY]->(t) WITH count(t) AS n WHERE n > s.level } RETURN s.id
MATCH (s:Subject) WITH s, count(*) AS n RETURN s.id, n + COUNT { (s)-->() } ORDER BY s.id
MATCH (a:Subject)-[:REQUIRES|EXCLUDES*0..3]-(b) RETURN a.id, b.id, count(*)
MATCH (a:Subject)-[r:REQUIRES WHERE r.alternative < 3]->{2}(b)-[:REQUIRES]->*(c) RETURN a.id, b.id, c.id, size(r)
MATCH p = (a)-[r:REQUIRES*1..3]->(:Subject {id: '007'}) RETURN [n IN nodes(p) | n.id], [x IN r | startNode(x).id + endNode(x).id]
MATCH p = allShortestPaths((a:Subject {id: 'S6'})-[:REQUIRES*]-(b:Subject {id: '007'})) WHERE length(p) > 3 RETURN [n IN nodes(p) | n.id]
MATCH p = shortestPath((a:Subject {id: 'S6'})-[*]-(b:Teacher)) WHERE none(r IN relationships(p) WHERE type(r) = 'SIMILAR_TO') AND b.id < 't3' RETURN b.id, length(p)
MATCH p = shortestPath((a:Subject {id: '7'})-[:REQUIRES*0..1]->(b:Subject)) RETURN b.id, length(p)
MATCH (a:Subject) WHERE a.id = '7' OR a.name = 'none' OR a.id IN ['7', 'S5', null] RETURN a.id
MATCH (a:Subject) WHERE a.level IN [1.0, '2'] RETURN a.id
MATCH (a:Subject)-[r]->(b) WITH r ORDER BY type(r), a.id, b.id LIMIT 4 MATCH (x)-[r]-(y) RETURN x.id, y.id
// Mixed types, infinity and times
UNWIND [1, 'a', null, true, 2.5, [1], [], {a: 1}, 0.0 / 0, date('2020-01-01'), -1.0 / 0] AS x RETURN toStringOrNull(x) ORDER BY x
UNWIND [1, 1.0, true, '1', [1], [1.0], null, null] AS x RETURN count(DISTINCT x), toString(max(x)), size(min(x))
RETURN [1, 2] < [1, 3], [1] < [1, 0], [1, null] = [1, 2], [1, null] = [2, 2], {a: 1} = {a: 1.0}, true > false, 1 = true, [1] IN [[1]], 'a' IN [null], [1] + [[2]]
RETURN toString(1.0 / 0), toString(sqrt(-1)), toString(log(0)), -5.5 % 2, 7 % -2, toString(2 ^ 2), toString(round(3)), toString(sum(1)), toString(avg(2)), isNaN(0.0 / 0.0), e(), tan(1), atan(1)
RETURN toBoolean('TRUE'), toBoolean(' false'), toBoolean('x'), toBoolean(0), toFloatOrNull([1]), toIntegerOrNull('1e2'), nullIf(1, 1.0), nullIf(1, null), isEmpty([]), keys({a: null}), {a: {b: 1}}['a'].b, size(null)
UNWIND 5 AS x RETURN x, CASE WHEN x > 9 THEN 1 / 0 ELSE 1 END, reduce(l = [], i IN range(1, 3) | [i] + l) LIMIT 1 + 1
WITH datetime('2024-12-30T23:15:01.5+02:00') AS t RETURN t, toString(t), t.epochMillis, t.hour, t.week, t.weekYear, t.quarter, t.ordinalDay, date(t), t > datetime('2024-12-30T21:00Z')
RETURN date({year: 2024, month: 2}), datetime({year: 2024, month: 2, day: 3, hour: 4}), datetime('2024-02-03'), toString(datetime({epochSeconds: -60})), date(null), date('2024-01-01') = datetime('2024-01-01')
MATCH (s:Subject) RETURN s.id, COLLECT { MATCH (s)-[:TAUGHT_BY]->(t) WITH count(t) AS n RETURN n }
MATCH (s:Subject) RETURN s.id, COLLECT { MATCH (s)-[:TAUGHT_BY]->(t) RETURN count(t) }
MATCH (s:Subject) RETURN s.id, COLLECT { MATCH (t:None) WITH count(t) AS n RETURN n }
MATCH (s:Subject) RETURN s.id, EXISTS { MATCH (s)-[:TAUGHT_BY]->(t) WITH count(t) AS n WHERE n < 1 }
MATCH (s:Subject) RETURN s.id, COUNT { MATCH (s)-[:TAUGHT_BY]->(t) WITH count(t) AS n RETURN n + s.order }
MATCH (s:Subject) CALL { WITH s MATCH (s)-[:TAUGHT_BY]->(t) WITH count(t) AS n RETURN n } RETURN s.id, n
MATCH (s:Subject) WITH s, 'x' + s.open AS t RETURN t
MATCH (s:Subject) RETURN s.id, s.level AS level, count(*) ORDER BY s.level + 1, s.id
MATCH (s:Subject)-[r]->() RETURN s.id AS s, count(r) AS r ORDER BY r, s
MATCH (s:Subject)-[r]->() WITH s, count(r) AS r ORDER BY s.order RETURN r
MATCH (s:Subject) RETURN s.id AS id, count(s) AS s ORDER BY id
MATCH (s:Subject) RETURN sum(s.level), avg(DISTINCT s.level), toString(sum(s.share * 0)), min(s.name), max(s.name)
MATCH (s:Subject) WHERE s.level = 99 RETURN toString(sum(s.share)), avg(s.share), count(*)
MATCH (a)-[:EXCLUDES]->(a) RETURN count(*)
MATCH (a:Subject)-[r]-(b) RETURN count(*), count(DISTINCT r)
MATCH (a:Step)-[r]-(b)-[q]-(c) RETURN count(*), count(DISTINCT r)
MATCH (s:Subject) RETURN count(1), count(null), count('*'), count(s.open), max(s.open), count(s.level > 1), count(DISTINCT s.level IS NULL)
MATCH (n) WHERE n.id IS NULL RETURN count(n)
MATCH (n) WHERE n.year IS NULL RETURN count(n)
MATCH (n) WHERE n.name CONTAINS 'ß' OR n.name > 'Z' RETURN count(n), max(n.name)
MATCH (s:Subject) WHERE s.name STARTS WITH 'Ž' OR s.name ENDS WITH '👍🏽' RETURN count(*)
MATCH (s:Subject) WHERE s.name CONTAINS 'x 1' OR s.name CONTAINS 'Algorithms' RETURN count(*)
MATCH (s:Subject) RETURN s.share * 0, count(*)
MATCH (s:Subject) RETURN DISTINCT s.share * 0 AS z, s.level * 0.0 AS y
MATCH (s:Subject), (t:Teacher) WHERE s.level = t.share RETURN t.id, count(*)
MATCH (s:Subject), (t:Subject) WHERE s.level = t.level RETURN s.level, count(*)
MATCH (s:Subject) WHERE s.open RETURN s.open, count(*)
MATCH (s:Subject) WHERE NOT s.open AND s.order > -1 RETURN s:Teacher, count(*)
MATCH (s:Subject) RETURN CASE s.level WHEN 1, 2 THEN 'low' ELSE 'x' END
MATCH (s:Subject) RETURN s.id, CASE WHEN s.level > 1 THEN 1 END + 1, -s.order ^ 2, NOT s.level IN [1], s.level + 1 IN [2], s.level IS NULL = true
MATCH (a:Subject {id: '7'}), (b:Subject {id: 'S6'}) RETURN length(shortestPath((a)-[:REQUIRES*]-(b)))
