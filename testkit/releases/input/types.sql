SELECT 1 AS id, 'one' AS v, true AS yes, 1::TINYINT AS tiny, 1::UBIGINT AS unsigned, 1::HUGEINT AS huge,
  1.5::DECIMAL(9,2) AS amount, 1.5::FLOAT AS float, '{}'::JSON AS json, 'a'::BLOB AS bytes,
  '00000000-0000-0000-0000-000000000001'::UUID AS uuid, 'it''s'::ENUM('it''s', 'b') AS label,
  DATE '2025-03-11' AS day, TIME '12:00:00' AS time, '2025-03-11'::TIMESTAMP_NS AS fine,
  '2025-03-11 00:00:00+00'::TIMESTAMPTZ AS instant, INTERVAL 1 DAY AS span, [1] AS list,
  [1, 2]::INTEGER[2] AS pair, {'a b': 1, 'c': ['d']} AS struct, MAP {'k': 1} AS map
