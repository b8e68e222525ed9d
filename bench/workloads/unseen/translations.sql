WITH has_lemma AS (SELECT DISTINCT d, lemma FROM concept),
has_word AS (SELECT DISTINCT d, word FROM token),
lemma_count AS (SELECT lemma, count(*) AS l FROM has_lemma GROUP BY ALL HAVING l >= 50),
word_count AS (SELECT word, count(*) AS w FROM has_word GROUP BY ALL),
together AS (SELECT lemma, word, count(*) AS shared FROM has_lemma JOIN has_word USING (d) GROUP BY ALL)
SELECT lemma, l, word FROM together JOIN lemma_count USING (lemma) JOIN word_count USING (word)
QUALIFY row_number() OVER (PARTITION BY lemma ORDER BY 2 * shared / (l + w) DESC, word DESC) = 1;
