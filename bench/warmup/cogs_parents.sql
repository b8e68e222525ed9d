SELECT functor, count(*) AS c FROM cogs_node JOIN cogs_child USING (n) WHERE i = 1 GROUP BY ALL ORDER BY c DESC, 1 LIMIT 10;
