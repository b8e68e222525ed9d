WITH RECURSIVE said(n) AS (
  SELECT m FROM amr_concept JOIN amr_role USING (n) WHERE name = 'say-01' AND label = 'ARG1'
  UNION
  SELECT m FROM said JOIN amr_role USING (n))
SELECT name, count(*) AS uses FROM said JOIN amr_concept USING (n)
WHERE regexp_matches(name, '-[0-9]+$') GROUP BY ALL ORDER BY uses DESC, name LIMIT 50;
