WITH commonest AS (
  SELECT lemma, pos, sense AS guess, count(*) AS uses FROM concept JOIN doc USING (d) WHERE corpus = 'first' GROUP BY lemma, pos, sense
  QUALIFY row_number() OVER (PARTITION BY lemma, pos ORDER BY uses DESC, sense DESC) = 1)
SELECT pos, count(*), count(*) FILTER (sense = guess)
FROM concept JOIN doc USING (d) JOIN commonest USING (lemma, pos) WHERE corpus = 'second' GROUP BY ALL;
