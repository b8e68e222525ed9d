SELECT one.word, two.word, count(*) AS n FROM token one, token two WHERE two.d = one.d AND two.i = one.i + 1
GROUP BY ALL ORDER BY n DESC, 1, 2 LIMIT 20;
