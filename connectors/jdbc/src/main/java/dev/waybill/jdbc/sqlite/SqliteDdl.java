package dev.waybill.jdbc.sqlite;

import static java.util.Map.entry;

import dev.waybill.api.TableName;
import dev.waybill.api.schema.DatabaseSchema.OtherObject;
import dev.waybill.api.schema.SchemaStep;
import dev.waybill.api.schema.SchemaStep.Phase;
import dev.waybill.api.schema.SqlFunction;
import dev.waybill.api.schema.SqlSyntax;
import dev.waybill.api.schema.TableSchema;
import dev.waybill.api.schema.TableSchema.Default;
import dev.waybill.api.schema.TableSchema.Field;
import dev.waybill.api.schema.TableSchema.Identity;
import dev.waybill.api.schema.TableSchema.Index;
import dev.waybill.api.schema.TableSchema.Reference;
import dev.waybill.api.schema.TableSchema.Value;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.jdbc.type.JdbcColumnType;
import dev.waybill.jdbc.write.JdbcDdl;
import dev.waybill.kit.sql.schema.WantedColumn;
import dev.waybill.kit.sql.translate.UntranslatableException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** SQLite's DDL for a migration. */
final class SqliteDdl extends JdbcDdl {

  private static final Map<SqlFunction, String> TEMPLATES =
      Map.ofEntries(
          entry(SqlFunction.UTC_NOW, "CURRENT_TIMESTAMP"),
          entry(SqlFunction.UTC_NOW_TEXT, "CURRENT_TIMESTAMP"),
          entry(SqlFunction.EPOCH_NOW, "CAST(strftime('%s', 'now') AS INTEGER)"),
          entry(
              SqlFunction.NEW_UUID,
              "lower(hex(randomblob(4)) || '-' || hex(randomblob(2)) || '-4' || substr(hex(randomblob(2)), 2) || '-8' || substr(hex(randomblob(2)), 2) || '-' || hex(randomblob(6)))"),
          entry(SqlFunction.TRIMMED_LENGTH, "length(rtrim({0}))"),
          entry(SqlFunction.BYTE_LENGTH, "length(CAST({0} AS BLOB))"),
          entry(SqlFunction.DIVIDE, "(CAST({0} AS REAL) / {1})"),
          entry(SqlFunction.SAME, "({0} IS {1})"),
          entry(SqlFunction.YEAR, "CAST(strftime('%Y', {0}) AS INTEGER)"),
          entry(SqlFunction.MONTH, "CAST(strftime('%m', {0}) AS INTEGER)"),
          entry(SqlFunction.DAY, "CAST(strftime('%d', {0}) AS INTEGER)"),
          entry(SqlFunction.TO_DATE, "date({0})"),
          entry(SqlFunction.TO_TIMESTAMP, "datetime({0})"),
          entry(SqlFunction.TO_DOUBLE, "CAST({0} AS REAL)"),
          entry(SqlFunction.JOIN_TEXTS, "group_concat({0}, {1})"));

  private final Sqlite sqlite;

  SqliteDdl(SqliteTarget target, Sqlite sqlite) {
    super(target);
    this.sqlite = sqlite;
  }

  @Override
  public SqlSyntax syntax() {
    return SqliteCatalog.SYNTAX;
  }

  /**
   * What came with version 3.44 is not written, as an older SQLite could then not open the file.
   */
  @Override
  public @Nullable String template(SqlFunction function) {
    return function == SqlFunction.CONCAT_PRESENT || function == SqlFunction.CONCAT_SEPARATED
        ? null
        : TEMPLATES.getOrDefault(function, function.usualSql());
  }

  @Override
  protected String ignoreForeignKeys() {
    return "PRAGMA foreign_keys = OFF";
  }

  @Override
  public boolean keepsComments() {
    return false;
  }

  @Override
  public List<String> own(OtherObject object) {
    return List.of(object.definition());
  }

  /**
   * A column keeps its declared type, and so its affinity, wherever its values are read as they are
   * stored.
   */
  @Override
  protected JdbcColumnType type(WantedColumn wanted, DataType read, TableRequest table) {
    DataType type = wanted.type();
    if (wanted.ownType() != null) {
      JdbcColumnType own = SqliteTypes.of(wanted.ownType());
      DataType held = own.held();
      return held == null || held.kind() == read.kind()
          ? own
          : new JdbcColumnType(wanted.ownType(), SqliteTypes.forNew(read).held());
    }
    return type.kind() == TypeKind.VARCHAR && type.size() > 0
        ? SqliteTypes.of(type.toString())
        : SqliteTypes.forNew(type);
  }

  @Override
  public @Nullable String rehearse(List<String> statements) {
    try (Connection memory = sqlite.connectInMemory();
        Statement statement = memory.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
      return null;
    } catch (SQLException e) {
      return database.reason(e);
    }
  }

  @Override
  public Reference fit(TableName child, Reference key) {
    return key.deferral().equals("DEFERRABLE")
        ? key.withRules(key.onDelete(), key.onUpdate(), "")
        : key;
  }

  @Override
  public List<SchemaStep> restart(TableName table, String column, Identity identity) {
    String name = literal(table.name());
    return Stream.of(
            "DELETE FROM sqlite_sequence WHERE name = " + name,
            "INSERT INTO sqlite_sequence VALUES (%s, %s)".formatted(name, identity.next() - 1))
        .map(sql -> SchemaStep.of(Phase.CUT_OVER, "next value", table + "." + column, sql))
        .toList();
  }

  @Override
  public List<SchemaStep> comments(
      String kind, TableName name, @Nullable String comment, List<Field> fields) {
    return List.of();
  }

  @Override
  protected String column(TableSchema table, Field field) {
    return super.column(table, field) + checkOfLabels(field);
  }

  @Override
  protected String inline(TableSchema table, Index index) {
    boolean counts =
        index.kind() == Index.Kind.PRIMARY_KEY
            && table.fields().stream().anyMatch(field -> field.value() instanceof Identity);
    String key = clauses.key(index);
    return counts ? key.substring(0, key.length() - 1) + " AUTOINCREMENT)" : key;
  }

  @Override
  protected String value(TableSchema table, Field field, Value value) {
    if (!(value instanceof Identity identity)) {
      return value instanceof Default given ? enclosedDefault(given) : clauses.value(value);
    } else if (identity.increment() != 1
        || !table.primaryKey().equals(List.of(field.name()))
        || !field.typeName().equalsIgnoreCase("INTEGER")) {
      throw new UntranslatableException(
          "SQLite counts only a primary key of one integer, and in steps of one");
    }
    return "";
  }
}
