WITH RECURSIVE path(n, path) AS (
  SELECT n, functor FROM funql_node WHERE functor = 'answer'
  UNION ALL
  SELECT m, path || ' ' || functor FROM path JOIN funql_child c USING (n) JOIN funql_node below ON below.n = m
  WHERE m IN (SELECT n FROM funql_child))
SELECT path, count(*) AS leaves FROM path JOIN funql_child USING (n)
WHERE m NOT IN (SELECT n FROM funql_child) GROUP BY ALL ORDER BY leaves DESC, path LIMIT 100;
