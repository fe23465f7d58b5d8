package dev.waybill.postgresql.catalog;

/**
 * What can change the values or the rows of a table although no row is written: its partitions and
 * columns, and the labels and fields of their types.
 */
public final class Definitions {
  private static final String DIGEST =
      """
      (WITH RECURSIVE columns AS (SELECT attrelid, attnum, atttypid, xmin::text AS version FROM pg_attribute
          WHERE attrelid = ANY (%s) AND attnum > 0),
        types(id) AS (SELECT atttypid FROM columns WHERE atttypid >= 16384 UNION
          SELECT unnest(ARRAY[typelem, typbasetype] || ARRAY(SELECT atttypid FROM pg_attribute WHERE attrelid = typrelid AND attnum > 0))
          FROM types JOIN pg_type ON oid = id)
      SELECT md5(string_agg(fact, ' ' ORDER BY fact)) FROM (
        SELECT concat_ws(':', attrelid, attnum, version) FROM columns
        UNION ALL SELECT concat_ws(':', e.oid, e.xmin) FROM types JOIN pg_enum e ON enumtypid = id
        UNION ALL SELECT concat_ws(':', attrelid, attnum, a.xmin)
          FROM types JOIN pg_type t ON t.oid = id JOIN pg_attribute a ON attrelid = typrelid
        UNION ALL %s) AS facts (fact))""";

  private Definitions() {}

  /**
   * An expression that changes whenever any of that does.
   *
   * @param members an array of the oids of a table and its partitions
   * @param moreFacts a query of further texts
   */
  public static String digest(String members, String moreFacts) {
    return DIGEST.formatted(members, moreFacts);
  }
}
