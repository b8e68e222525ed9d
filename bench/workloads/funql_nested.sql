WITH RECURSIVE
  superlative AS MATERIALIZED (
    SELECT n, functor FROM node WHERE functor IN ('largest', 'smallest', 'highest', 'lowest', 'longest', 'shortest')),
  under(functor, n) AS (
    SELECT functor, m FROM superlative JOIN child USING (n) UNION ALL SELECT functor, m FROM under JOIN child USING (n))
SELECT under.functor, superlative.functor, count(*) FROM under JOIN superlative USING (n) GROUP BY ALL;
