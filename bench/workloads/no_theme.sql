SELECT lemma, count(*) FROM concept WHERE pos = 'v' AND n IN (SELECT n FROM role WHERE label = 'Agent')
  AND n IN (SELECT n FROM role WHERE label = 'Recipient') AND n NOT IN (SELECT n FROM role WHERE label = 'Theme') GROUP BY ALL;
