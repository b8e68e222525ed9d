SELECT verb, count(*) FILTER (agent) AS agentive, count(*) FILTER (theme AND NOT agent AND NOT recipient) AS agentless FROM (
  SELECT v.n, v.functor AS verb, bool_or(r.functor = 'agent') AS agent, bool_or(r.functor = 'theme') AS theme, bool_or(r.functor = 'recipient') AS recipient
  FROM cogs_node v JOIN cogs_child USING (n) JOIN cogs_node r ON r.n = m GROUP BY ALL)
GROUP BY verb HAVING agentive > 0 AND agentless > 0;
