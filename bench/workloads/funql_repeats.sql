SELECT functor, count(*) FROM (SELECT functor FROM node GROUP BY d, functor HAVING count(*) > 1) GROUP BY ALL;
