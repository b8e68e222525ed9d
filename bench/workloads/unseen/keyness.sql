SELECT lemma, pos, count(*) FILTER (corpus = 'first') AS in_first, count(*) FILTER (corpus = 'second') AS in_second
FROM concept JOIN doc USING (d) GROUP BY lemma, pos HAVING in_second > 0
ORDER BY (in_second + 10) / (in_first + 10) DESC, lemma, pos LIMIT 50;
