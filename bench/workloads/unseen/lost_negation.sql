SELECT DISTINCT word, id, text FROM token JOIN doc USING (d)
WHERE word IN ('not', 'never', 'nicht') AND NOT EXISTS (
  SELECT 1 FROM concept JOIN in_box USING (n) JOIN link ON b2 = b WHERE concept.d = doc.d AND label = 'NEGATION');
