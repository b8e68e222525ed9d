SELECT id, a.i, a.word FROM doc JOIN token a USING (d) JOIN token b ON b.d = a.d AND b.i = a.i + 1 AND b.word = a.word;
