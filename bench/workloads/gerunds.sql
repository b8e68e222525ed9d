SELECT word, count(*) AS n FROM token WHERE regexp_matches(word, '^[a-z]{3,}ing$') GROUP BY ALL ORDER BY n DESC, word;
