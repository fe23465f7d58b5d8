CREATE TABLE served (id int PRIMARY KEY, v varchar(9) NOT NULL, amount numeric(9,2), address inet);
COMMENT ON COLUMN served.v IS 'a word';
INSERT INTO served VALUES (1, 'one', 1.5, '10.0.0.1');
CREATE TABLE stopped AS SELECT 'bad' AS v;
