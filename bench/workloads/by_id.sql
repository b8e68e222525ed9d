SELECT i, word FROM doc JOIN token USING (d) WHERE id = 'p12/d3456';
