WITH RECURSIVE tc(source, target) AS (
  SELECT x, y FROM edge UNION SELECT source, edge.y FROM tc, edge WHERE edge.x = target)
SELECT count(*) FROM tc;
