WITH sentence AS (SELECT corpus, list(word ORDER BY i) AS words FROM token JOIN doc USING (d) GROUP BY d, corpus),
place AS (SELECT corpus, words, n, unnest(generate_series(1, len(words) - n + 1)) AS i FROM sentence, generate_series(1, 5) AS lengths(n)),
phrase AS (
  SELECT n, array_to_string(words[i:i + n - 1], ' '), bool_or(corpus = 'first') AS in_first, bool_or(corpus = 'second') AS in_second
  FROM place GROUP BY ALL)
SELECT n, count(*), count(*) FILTER (NOT in_first) FROM phrase WHERE in_second GROUP BY ALL;
