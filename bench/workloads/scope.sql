WITH RECURSIVE
  inside(upper, lower) AS MATERIALIZED (SELECT b1, b2 FROM link UNION SELECT in_box.b, embeds.b FROM embeds JOIN in_box USING (n)),
  below(upper, lower) AS MATERIALIZED (
    SELECT * FROM inside UNION SELECT below.upper, inside.lower FROM below, inside WHERE inside.upper = below.lower),
  opened(b) AS (SELECT b2 FROM link WHERE label = 'NEGATION'),
  negative(b) AS (SELECT b FROM opened UNION SELECT lower FROM opened, below WHERE upper = b),
  negated(n) AS MATERIALIZED (SELECT DISTINCT n FROM negative JOIN in_box USING (b) JOIN concept USING (n) WHERE pos = 'v')
SELECT (SELECT count(*) FROM below), (SELECT count(*) FROM negated),
  (SELECT count(*) FROM concept ANTI JOIN negated USING (n) WHERE pos = 'v');
