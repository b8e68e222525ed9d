SELECT b.word, count(*) AS n FROM token a JOIN token b ON b.d = a.d AND b.i = a.i + 1 WHERE lower(a.word) = 'the' GROUP BY ALL ORDER BY n DESC, 1 LIMIT 50;
