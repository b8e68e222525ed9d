SELECT value, count(*) AS uses FROM doc JOIN concept USING (d) JOIN constant USING (n)
WHERE regexp_matches(text, '^(Wh|How).*\?$') AND label = 'Name' GROUP BY ALL ORDER BY uses DESC, 1 LIMIT 5;
