SELECT text, count(*) FROM funql_doc
WHERE regexp_matches(text, '[a-z]est\b') AND d NOT IN (
  SELECT d FROM funql_node
  WHERE functor IN ('largest', 'smallest', 'highest', 'lowest', 'longest', 'shortest', 'largest_one', 'smallest_one', 'most', 'fewest'))
GROUP BY ALL;
