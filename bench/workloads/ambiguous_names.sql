SELECT value, count(DISTINCT lemma) AS sorts FROM constant JOIN concept USING (n) WHERE label = 'Name' GROUP BY ALL ORDER BY sorts DESC, value LIMIT 20;
