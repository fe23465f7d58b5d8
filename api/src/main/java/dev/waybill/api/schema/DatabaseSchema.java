package dev.waybill.api.schema;

import dev.waybill.api.TableName;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The chosen tables of a database, and what stands around them.
 *
 * @param defaultSchema that of a name without one; null if the database has no schemas
 * @param others what no other system can take
 * @param script what makes all of it anew in the same system, as that system's own tool has written
 *     it. If there is one, it takes the place of any translation
 */
public record DatabaseSchema(
    SqlSyntax syntax,
    @Nullable String defaultSchema,
    List<TableSchema> tables,
    List<StoredQuery> views,
    List<Sequence> sequences,
    List<OtherObject> others,
    List<SchemaStep> script) {

  /**
   * A view.
   *
   * @param sql its query, or its whole CREATE statement
   */
  public record StoredQuery(TableName name, String sql, @Nullable String comment) {}

  /**
   * A sequence that is no column's identity.
   *
   * @param min null, as is {@code max}, where it is at the type's limit or beyond it
   */
  public record Sequence(
      TableName name,
      long next,
      long increment,
      @Nullable Long min,
      @Nullable Long max,
      boolean cycles) {

    public Sequence with(TableName otherName, long otherNext) {
      return new Sequence(otherName, otherNext, increment, min, max, cycles);
    }
  }

  /**
   * Such as a trigger, a function or a policy.
   *
   * @param table that which it belongs to, if any
   * @param reason why it is left behind; null if only because it is not translated
   */
  public record OtherObject(
      String kind,
      @Nullable TableName table,
      String name,
      String definition,
      @Nullable String reason) {}

  /** A schema with nothing but tables. */
  public static DatabaseSchema of(
      SqlSyntax syntax, @Nullable String defaultSchema, List<TableSchema> tables) {
    return new DatabaseSchema(
        syntax, defaultSchema, tables, List.of(), List.of(), List.of(), List.of());
  }

  public DatabaseSchema mapTables(UnaryOperator<TableSchema> change) {
    return new DatabaseSchema(
        syntax,
        defaultSchema,
        tables.stream().map(change).toList(),
        views,
        sequences,
        others,
        script);
  }
}
