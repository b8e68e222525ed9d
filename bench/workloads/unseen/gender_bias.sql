SELECT verb.lemma, count(DISTINCT verb.n) FILTER (agent.lemma = 'female') AS women, count(DISTINCT verb.n) FILTER (agent.lemma = 'male') AS men
FROM concept verb JOIN role USING (n) JOIN concept agent ON agent.n = m
WHERE verb.pos = 'v' AND label = 'Agent' AND agent.pos = 'n' AND agent.lemma IN ('male', 'female')
GROUP BY verb.lemma HAVING women + men >= 20 ORDER BY women / (women + men) DESC, verb.lemma LIMIT 30;
