WITH theme(verb, sense, filler, d) AS MATERIALIZED (
  SELECT DISTINCT verb.lemma, verb.sense, filler.lemma, verb.d
  FROM concept verb, role, concept filler
  WHERE verb.pos = 'v' AND role.n = verb.n AND role.label = 'Theme' AND filler.n = role.m
    AND filler.lemma NOT IN ('entity', 'person', 'time'))
SELECT count(*) FROM (SELECT DISTINCT one.d, other.d FROM theme one JOIN theme other USING (verb, sense, filler) WHERE one.d < other.d);
