SELECT corpus, times, count(*)
FROM (SELECT corpus, word, count(*) AS times FROM token JOIN doc USING (d) GROUP BY ALL)
WHERE times <= 20 GROUP BY ALL;
