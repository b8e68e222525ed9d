SELECT roles, count(*) FROM (
  SELECT count(DISTINCT label) AS roles FROM concept LEFT JOIN role ON role.n = concept.n AND label <> 'Time'
  WHERE pos = 'v' GROUP BY concept.n)
GROUP BY ALL;
