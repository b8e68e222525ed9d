WITH RECURSIVE reach(source, target) AS (
  SELECT n, m FROM role UNION SELECT source, role.m FROM reach, role WHERE role.n = target)
SELECT count(*) FROM reach;
