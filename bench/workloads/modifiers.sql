WITH linked AS (SELECT n AS x, m AS y FROM role UNION SELECT m, n FROM role)
SELECT a.lemma, b.lemma, count(*) AS k FROM concept a JOIN linked ON x = a.n JOIN concept b ON b.n = y
WHERE a.pos = 'a' AND b.pos = 'n' GROUP BY ALL ORDER BY k DESC, 1, 2 LIMIT 30;
