SELECT corpus, pos, count(*), count(DISTINCT lemma) FROM doc JOIN concept USING (d) GROUP BY ALL;
