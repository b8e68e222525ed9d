SELECT lemma, k.label, count(*) AS c FROM concept JOIN role r USING (n) JOIN constant k ON k.n = r.m
WHERE pos = 'v' AND r.label = 'Time' AND value = 'now' GROUP BY ALL ORDER BY c DESC, 1, 2 LIMIT 100;
