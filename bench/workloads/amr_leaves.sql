SELECT name, count(*) AS k FROM amr_concept ANTI JOIN amr_role USING (n) GROUP BY ALL ORDER BY k DESC, name LIMIT 20;
