WITH RECURSIVE below(n, m, steps) AS (
  SELECT n, m, 1 FROM cogs_child
  UNION ALL
  SELECT below.n, c.m, steps + 1 FROM below JOIN cogs_child c ON c.n = below.m)
SELECT a.functor, b.functor, steps, count(DISTINCT a.d) AS sentences
FROM below JOIN cogs_node a USING (n) JOIN cogs_node b ON b.n = m
GROUP BY ALL ORDER BY sentences DESC, a.functor, b.functor, steps LIMIT 200;
