package dev.waybill.kit.sql.dialect;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.target.WriteResult;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The fragments of SQL from which the kit builds a merge into one table. They name the stored row
 * {@link #HELD} and the staged one {@link #INCOMING}. Columns are given unquoted.
 */
public interface MergeDialect {
  String HELD = "held";
  String INCOMING = "incoming";

  /** Keeps other writers from adding or changing keys until the commit. */
  default void lock() {}

  /** A condition that the table takes two values of a key column for equal. It can use an index. */
  String equal(String column);

  /** Whether {@link #equal} is true of two NULLs. If not, the kit joins keys with NULLs apart. */
  boolean equalMatchesNulls();

  /** Whether values that are {@link #equal} are always the very same, unlike under a collation. */
  boolean isExact(String column);

  /**
   * A condition that one of these columns does not hold the very same value in both rows. It is
   * never NULL: a NULL is the same as a NULL, and differs from all else.
   */
  String differs(List<String> columns);

  /** A condition that a value itself is NULL. */
  default String isNull(String value) {
    return value + " IS NULL";
  }

  /** A column's value in a form that sorts as the values do. */
  default String sortable(String column, String value) {
    return value;
  }

  /** The character of a text at a position from 1. */
  default String characterAt(String text, int position) {
    return "substr(%s, %s, 1)".formatted(text, position);
  }

  /**
   * What follows FROM to give a stage's key columns such that GROUP BY compares them as {@link
   * #equal} does.
   */
  default String comparableKeys(String stage) {
    return stage;
  }

  /** What tells one {@link #INCOMING} row from the others in a GROUP BY; null to use the key. */
  default @Nullable String rowIdentity() {
    return null;
  }

  /**
   * An UPDATE of one table from the rows of another that it joins.
   *
   * @param other with its own alias
   * @param values expressions by the quoted names of the columns that get them
   */
  default String update(
      String table, String alias, String other, String on, Map<String, String> values) {
    return "UPDATE %s AS %s SET %s FROM %s WHERE %s"
        .formatted(table, alias, assignments(values), other, on);
  }

  /**
   * A DELETE of those rows of one table that join a row of another, given as for {@link #update}.
   */
  default String delete(String table, String alias, String other, String on) {
    return "DELETE FROM %s AS %s USING %s WHERE %s".formatted(table, alias, other, on);
  }

  /** What follows SET. */
  static String assignments(Map<String, String> values) {
    return values.entrySet().stream()
        .map(value -> value.getKey() + " = " + value.getValue())
        .collect(joining(", "));
  }

  /** Whether the table has a foreign key to itself. */
  default boolean refersToItself() {
    return false;
  }

  /** Readies the database to join a filled stage with the table. */
  default void beforeJoins(String stage) {}

  /** Undoes the settings of {@link #beforeJoins}. */
  default void afterJoins() {}

  /**
   * May take the rows out of a stage that a write of versions would leave unchanged, where that is
   * cheaper than to join them twice.
   */
  default void dropUnchanged(MergeSql merge) {}

  /**
   * Does the final write by statements that suit this database better, made of the merge's own
   * fragments. The kit has taken the lock, refused repeated keys and seen to the deletes.
   *
   * @return null to have the kit run {@link MergeSql#write}
   */
  default @Nullable WriteResult tunedWrite(MergeSql merge) {
    return null;
  }
}
