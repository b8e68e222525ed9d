WITH RECURSIVE adjacent(x, y) AS (SELECT n, m FROM amr_role UNION SELECT m, n FROM amr_role),
walk(x, y, steps) AS (
  SELECT x, y, 1 FROM adjacent
  UNION
  SELECT walk.x, adjacent.y, steps + 1 FROM walk JOIN adjacent ON adjacent.x = walk.y WHERE steps < 3 AND adjacent.y <> walk.x)
SELECT distance, count(*) FROM (SELECT min(steps) AS distance FROM walk WHERE x < y GROUP BY x, y) GROUP BY ALL;
