SELECT lemma, count(*) AS k FROM concept WHERE n IN (SELECT m FROM role GROUP BY m HAVING count(*) >= 3) GROUP BY ALL ORDER BY k DESC, lemma LIMIT 20;
