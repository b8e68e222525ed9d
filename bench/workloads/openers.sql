SELECT word, count(*) AS n FROM doc JOIN token USING (d) WHERE text LIKE '%?' AND i = 0 GROUP BY ALL ORDER BY n DESC, word LIMIT 20;
