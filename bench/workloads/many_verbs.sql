SELECT corpus, id, text, verbs FROM doc JOIN (SELECT d, count(*) AS verbs FROM concept WHERE pos = 'v' GROUP BY d HAVING verbs > 3) USING (d);
