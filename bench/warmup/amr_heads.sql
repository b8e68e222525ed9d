SELECT lemma, count(*) AS c FROM amr_role JOIN amr_concept USING (n) WHERE label = 'ARG0' GROUP BY ALL ORDER BY c DESC, 1 LIMIT 10;
