SELECT length(word), count(DISTINCT word), count(*) FROM token GROUP BY ALL;
