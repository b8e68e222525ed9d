SELECT id, head.position, head.lemma, label, filler.position, filler.lemma
FROM doc JOIN concept head USING (d) JOIN role USING (n) JOIN concept filler ON filler.n = m;
