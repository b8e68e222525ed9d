SELECT DISTINCT corpus, id, text FROM doc JOIN token USING (d) WHERE word = 'umbrella';
