SELECT substring(lowered, i, 4) AS gram, count(DISTINCT d) AS texts
FROM (SELECT d, lower(text) AS lowered, unnest(generate_series(1, length(lowered) - 3)) AS i FROM doc)
GROUP BY ALL ORDER BY texts DESC, gram LIMIT 300;
