WITH RECURSIVE sg(x, y) AS (
  SELECT one.c, other.c FROM parent one, parent other WHERE one.p = other.p AND one.c <> other.c
  UNION SELECT one.c, other.c FROM sg JOIN parent one ON one.p = x JOIN parent other ON other.p = y)
SELECT count(*) FROM sg;
