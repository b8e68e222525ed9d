SELECT count(*) FROM (
  SELECT DISTINCT verb.n, filler.lemma
  FROM concept verb, role, concept filler
  WHERE verb.lemma = 'like' AND verb.pos = 'v' AND role.n = verb.n AND role.label = 'Experiencer' AND filler.n = role.m);
