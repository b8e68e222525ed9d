SELECT a.functor, b.functor, c.functor, count(*)
FROM node a, child ab, node b, child bc, node c
WHERE ab.n = a.n AND b.n = ab.m AND bc.n = b.n AND c.n = bc.m AND c.n IN (SELECT n FROM child) GROUP BY ALL;
