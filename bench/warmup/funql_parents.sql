SELECT functor, count(*) AS c FROM funql_node JOIN funql_child USING (n) WHERE i = 1 GROUP BY ALL ORDER BY c DESC, 1 LIMIT 10;
