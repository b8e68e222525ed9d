SELECT wide.label, narrow.label, lemma, count(*)
FROM link wide JOIN link narrow ON narrow.b1 = wide.b2 JOIN in_box ON b = narrow.b2 JOIN concept USING (n)
WHERE pos = 'v' AND (wide.label IN ('POSSIBILITY', 'NECESSITY') AND narrow.label = 'NEGATION'
  OR wide.label = 'NEGATION' AND narrow.label IN ('POSSIBILITY', 'NECESSITY'))
GROUP BY ALL;
