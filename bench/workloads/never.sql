SELECT lemma FROM concept JOIN role USING (n) WHERE pos = 'v' AND label = 'Agent'
EXCEPT SELECT lemma FROM link JOIN in_box ON b = b2 JOIN concept USING (n) WHERE label = 'NEGATION' AND pos = 'v';
