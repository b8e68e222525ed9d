SELECT word, count(*) AS contexts FROM (
  SELECT DISTINCT lower(a.word) AS word, b.i - a.i, lower(b.word)
  FROM token a JOIN token b ON b.d = a.d AND b.i <> a.i AND b.i BETWEEN a.i - 10 AND a.i + 10)
GROUP BY ALL ORDER BY contexts DESC, word LIMIT 100;
