SELECT lemma, count(*) AS c FROM constant JOIN concept USING (n) WHERE label = 'Name' GROUP BY ALL ORDER BY c DESC, 1 LIMIT 10;
