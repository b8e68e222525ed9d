SELECT id, t.i, coalesce(l2.word, ''), coalesce(l1.word, ''), coalesce(r1.word, ''), coalesce(r2.word, '')
FROM token t JOIN doc USING (d)
LEFT JOIN token l2 ON l2.d = t.d AND l2.i = t.i - 2
LEFT JOIN token l1 ON l1.d = t.d AND l1.i = t.i - 1
LEFT JOIN token r1 ON r1.d = t.d AND r1.i = t.i + 1
LEFT JOIN token r2 ON r2.d = t.d AND r2.i = t.i + 2
WHERE t.word = 'without';
