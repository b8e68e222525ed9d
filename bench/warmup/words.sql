SELECT word, count(*) AS n FROM token WHERE i = 1 GROUP BY ALL ORDER BY n DESC, word LIMIT 10;
