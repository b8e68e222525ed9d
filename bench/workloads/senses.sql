SELECT lemma, pos, count(DISTINCT sense) AS n FROM concept GROUP BY ALL HAVING n >= 4;
