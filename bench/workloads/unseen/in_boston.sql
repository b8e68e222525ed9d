SELECT DISTINCT lemma, id, text
FROM constant city JOIN role ON role.m = city.n JOIN concept verb ON verb.n = role.n JOIN doc USING (d)
WHERE city.label = 'Name' AND city.value = 'Boston' AND role.label = 'Location' AND pos = 'v';
