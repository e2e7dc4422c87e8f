AUDIT (name positive_quantity);

SELECT *
FROM @this_model
WHERE quantity <= 0
