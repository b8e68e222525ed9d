WITH
  predicate AS MATERIALIZED (SELECT * FROM concept JOIN in_box USING (n) WHERE pos IN ('v', 'a')),
  pair(d, site) AS MATERIALIZED (
    SELECT d, later.n FROM predicate earlier JOIN predicate later USING (d, lemma, pos, sense)
    WHERE earlier.n < later.n AND earlier.b <> later.b),
  choices(k) AS (
    SELECT count(*) FROM (SELECT DISTINCT * FROM pair) JOIN predicate USING (d) WHERE n < site GROUP BY site)
SELECT (SELECT count(*) FROM pair), count(*), sum(k), count(DISTINCT k), count(*) FILTER (k = 1) FROM choices;
