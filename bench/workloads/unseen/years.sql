SELECT year, count(DISTINCT d)
FROM (SELECT d, unnest(regexp_extract_all(text, '\b(?:1[5-9]|20)[0-9][0-9]\b')) AS year FROM doc)
GROUP BY ALL;
