SELECT next.word, b.i - a.i - 1, count(*)
FROM token a JOIN token b ON b.d = a.d AND b.i BETWEEN a.i + 2 AND a.i + 4
JOIN token next ON next.d = a.d AND next.i = a.i + 1
WHERE a.word = 'as' AND b.word = 'as' GROUP BY ALL;
