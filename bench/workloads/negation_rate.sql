SELECT lemma, count(*) AS uses, 100 * count(b2) // count(*)
FROM concept JOIN in_box USING (n) LEFT JOIN link ON b2 = b AND label = 'NEGATION' WHERE pos = 'v' GROUP BY lemma HAVING uses >= 100;
