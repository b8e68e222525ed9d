SELECT value FROM constant JOIN concept USING (n) WHERE label = 'Name' AND lemma = 'male' AND pos = 'n'
INTERSECT SELECT value FROM constant JOIN concept USING (n) WHERE label = 'Name' AND lemma = 'female' AND pos = 'n';
