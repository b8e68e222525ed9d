SELECT head.pos, label, filler.lemma, count(*) AS c FROM concept head JOIN role USING (n) JOIN concept filler ON filler.n = m
GROUP BY ALL ORDER BY c DESC, 1, 2, 3 LIMIT 10;
