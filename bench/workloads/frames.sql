SELECT count(*), sum(uses), max(uses) FROM (
  SELECT count(*) AS uses
  FROM concept verb, role, concept filler
  WHERE verb.pos = 'v' AND role.n = verb.n AND filler.n = role.m
  GROUP BY verb.lemma, role.label, filler.lemma);
