WITH fills AS (SELECT r.functor AS role, w.functor AS word FROM cogs_node r JOIN cogs_child c USING (n) JOIN cogs_node w ON w.n = c.m)
SELECT word FROM fills WHERE role = 'theme' EXCEPT SELECT word FROM fills WHERE role = 'agent';
