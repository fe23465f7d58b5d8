package dev.waybill.jdbc.mysql;

import static java.util.Map.entry;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.TableName;
import dev.waybill.api.schema.DatabaseSchema.OtherObject;
import dev.waybill.api.schema.DatabaseSchema.Sequence;
import dev.waybill.api.schema.SchemaStep;
import dev.waybill.api.schema.SchemaStep.Phase;
import dev.waybill.api.schema.SqlFunction;
import dev.waybill.api.schema.SqlSyntax;
import dev.waybill.api.schema.TableSchema;
import dev.waybill.api.schema.TableSchema.Computed;
import dev.waybill.api.schema.TableSchema.Default;
import dev.waybill.api.schema.TableSchema.Field;
import dev.waybill.api.schema.TableSchema.Identity;
import dev.waybill.api.schema.TableSchema.Index;
import dev.waybill.api.schema.TableSchema.Partitioning;
import dev.waybill.api.schema.TableSchema.Reference;
import dev.waybill.api.schema.TableSchema.Value;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.jdbc.type.JdbcColumnType;
import dev.waybill.jdbc.write.JdbcDdl;
import dev.waybill.kit.sql.schema.WantedColumn;
import dev.waybill.kit.sql.translate.Tokens;
import dev.waybill.kit.sql.translate.UntranslatableException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * MySQL's DDL for a migration. All is part of CREATE TABLE, as only tables can be renamed into
 * sight.
 */
final class MySqlDdl extends JdbcDdl {

  private static final Map<SqlFunction, String> TEMPLATES =
      Map.ofEntries(
          entry(SqlFunction.NOW, "CURRENT_TIMESTAMP(6)"),
          entry(SqlFunction.UTC_NOW, "UTC_TIMESTAMP()"),
          entry(SqlFunction.UTC_NOW_TEXT, "CAST(UTC_TIMESTAMP() AS CHAR)"),
          entry(SqlFunction.EPOCH_NOW, "UNIX_TIMESTAMP()"),
          entry(SqlFunction.NEW_UUID, "UUID()"),
          entry(SqlFunction.LENGTH, "char_length({0})"),
          entry(SqlFunction.CONCAT, "concat({*})"),
          entry(SqlFunction.CONCAT_PRESENT, "concat_ws('', {*})"),
          entry(SqlFunction.DIVIDE_INTEGERS, "({0} DIV {1})"),
          entry(SqlFunction.ROUND, "round(CAST({0} AS DECIMAL(65, 30)), {1})"),
          entry(SqlFunction.ROUND_TO_EVEN, "round({0}, {1})"),
          entry(SqlFunction.SAME, "({0} <=> {1})"),
          entry(SqlFunction.TO_TIMESTAMP, "CAST({0} AS DATETIME(6))"),
          entry(SqlFunction.TO_TEXT, "CAST({0} AS CHAR)"),
          entry(SqlFunction.JOIN_TEXTS, "group_concat({0}{2} SEPARATOR {1})"));

  /** These say what a temporary table or this user cannot do, and nothing of the statement. */
  private static final Set<Integer> OF_REHEARSAL =
      Set.of(1044, 1049, 1137, 1142, 1478, 1506, 1562, 1796);

  private static final int CHARACTERS_PER_ROW = 12_000;
  private static final int LONGEST_INDEXED = 255;

  private final MySqlTarget target;
  private final String collation;

  /**
   * @param collation one that tells all texts apart
   */
  MySqlDdl(MySqlTarget target, String collation) {
    super(target);
    this.target = target;
    this.collation = collation;
  }

  @Override
  public SqlSyntax syntax() {
    return MySqlCatalog.SYNTAX;
  }

  @Override
  public @Nullable String template(SqlFunction function) {
    return TEMPLATES.getOrDefault(function, function.usualSql());
  }

  @Override
  public boolean ordersNulls() {
    return false;
  }

  @Override
  public boolean limitsIndexes() {
    return true;
  }

  @Override
  protected String ignoreForeignKeys() {
    return target.suspendForeignKeys();
  }

  @Override
  protected JdbcColumnType type(WantedColumn wanted, DataType read, TableRequest table) {
    DataType type = wanted.type();
    if (wanted.ownType() != null) {
      return MySqlTypes.of(wanted.ownType());
    } else if (type.kind() == TypeKind.ENUM
        && type.labels().stream().noneMatch(label -> label.endsWith(" "))) {
      return MySqlTypes.of(
          type.labels().stream().map(this::literal).collect(joining(", ", "ENUM(", ")")));
    } else if (type.kind() == TypeKind.VARCHAR && type.size() > 0 && fitsInRow(type, table)) {
      return MySqlTypes.of(type.toString());
    }
    return target.typeFor(type, wanted.isKey(), table);
  }

  /** The longest columns are the first to leave a row that would be too large. */
  private static boolean fitsInRow(DataType type, TableRequest table) {
    return table.columns().stream()
                .map(Column::type)
                .filter(each -> each.kind() == TypeKind.VARCHAR && each.size() < type.size())
                .mapToLong(DataType::size)
                .sum()
            + (long) type.size()
                * Math.max(
                    1,
                    table.columns().stream().filter(column -> column.type().equals(type)).count())
        <= CHARACTERS_PER_ROW;
  }

  /** Temporary tables stand for tables and views, and end with their session. */
  @Override
  public @Nullable String rehearse(List<String> statements) {
    try (JdbcSession session = database.open(JdbcDatabase.Access.WRITE)) {
      for (String statement : statements) {
        Tokens tokens = new Tokens(statement, syntax());
        boolean isView = tokens.accept("CREATE", "VIEW");
        if (isView || tokens.accept("CREATE", "TABLE")) {
          String name = tokens.until("(", "AS");
          tokens.until(isView ? "AS" : "(");
          session.execute(
              "CREATE TEMPORARY TABLE %s %s"
                  .formatted(name, tokens.rest().replaceFirst(" WITH \\w+ CHECK OPTION$", "")));
        }
      }
      return null;
    } catch (SQLException e) {
      if (database.classify(e) == ErrorCode.CONNECTION_FAILED) {
        throw database.failure(database.cannotLoad(), e, ErrorCode.TARGET_FAILED);
      }
      return OF_REHEARSAL.contains(e.getErrorCode()) ? null : database.reason(e);
    }
  }

  /** A stored program keeps the mode in which it was made, which its definition starts with. */
  @Override
  public List<String> own(OtherObject object) {
    return object.definition().startsWith("SET sql_mode")
        ? List.of(object.definition().split(";\n", 2))
        : List.of();
  }

  @Override
  public List<SchemaStep> sequence(Sequence sequence) {
    throw new UntranslatableException("Waybill makes no sequences in MySQL or MariaDB");
  }

  @Override
  public boolean joins(String childType, String parentType) {
    return family(childType).equals(family(parentType));
  }

  private static String family(String type) {
    return type.replaceFirst("^(VAR)?CHAR\\(.*", "CHAR");
  }

  @Override
  public Reference fit(TableName child, Reference key) {
    UnaryOperator<String> rule =
        action -> action.equals("SET DEFAULT") ? Reference.NO_ACTION : action;
    return key.withRules(rule.apply(key.onDelete()), rule.apply(key.onUpdate()), "");
  }

  @Override
  public List<SchemaStep> restart(TableName table, String column, Identity identity) {
    return List.of(
        SchemaStep.of(
            Phase.CUT_OVER,
            "next value",
            table + "." + column,
            "ALTER TABLE %s AUTO_INCREMENT = %s"
                .formatted(table(table), Math.max(1, identity.next()))));
  }

  /** Those of a table are part of its definition, and a view has none. */
  @Override
  public List<SchemaStep> comments(
      String kind, TableName name, @Nullable String comment, List<Field> fields) {
    return List.of();
  }

  @Override
  protected boolean isInline(Index index) {
    return true;
  }

  @Override
  protected String inline(TableSchema table, Index index) {
    if (index.where() != null) {
      throw new UntranslatableException("MySQL has no partial indexes");
    }
    List<Index.Part> parts =
        index.parts().stream().map(part -> shortened(table, index, part)).toList();
    String heading =
        switch (index.kind()) {
          case PRIMARY_KEY -> "PRIMARY KEY";
          case UNIQUE_KEY, UNIQUE_INDEX -> "UNIQUE KEY " + quote(index.name());
          case INDEX ->
              (index.method() == null ? "" : index.method() + " ") + "KEY " + quote(index.name());
        };
    return heading + " " + clauses.parts(new Index(index.name(), index.kind(), null, parts, null));
  }

  /** An index that enforces nothing needs only the start of a long value. */
  private static Index.Part shortened(TableSchema table, Index index, Index.Part part) {
    Field field = part.isColumn() ? table.field(part.text()) : null;
    boolean isLong =
        field != null
            && field.typeName().matches("LONGTEXT|LONGBLOB|VARCHAR\\(([89]\\d\\d|\\d{4,})\\)");
    return isLong
            && part.prefix() == 0
            && index.kind() == Index.Kind.INDEX
            && index.method() == null
        ? new Index.Part(part.text(), true, LONGEST_INDEXED, part.descending())
        : part;
  }

  /** The type's name has its collation. */
  @Override
  protected String column(TableSchema table, Field field) {
    Value value = field.value();
    return quote(field.name())
        + " "
        + field.typeName()
        + (value instanceof Computed ? "" : field.nullable() ? " NULL" : " NOT NULL")
        + (value == null ? "" : " " + value(table, field, value))
        + (field.onUpdate() == null ? "" : " ON UPDATE " + field.onUpdate())
        + MySqlComments.clause(
            (MySql) database,
            new Column(
                field.name(),
                holdsInstants(field) ? DataType.TIMESTAMPTZ : DataType.VARCHAR,
                true,
                field.comment()));
  }

  private static boolean holdsInstants(Field field) {
    return field.typeName().startsWith("DATETIME")
        && requireNonNull(field.declared()).kind() == TypeKind.TIMESTAMPTZ;
  }

  @Override
  protected String value(TableSchema table, Field field, Value value) {
    if (value instanceof Identity identity) {
      if (identity.increment() != 1) {
        throw new UntranslatableException("MySQL counts only in steps of one");
      }
      return "AUTO_INCREMENT";
    } else if (value instanceof Computed) {
      return clauses.value(value);
    }
    String sql = ((Default) value).expression();
    // The column's instants are in UTC, whatever the zone of an application's session.
    boolean isUtc = holdsInstants(field) && ((MySql) database).zoneName().equals("UTC");
    return enclosedDefault(
        new Default(isUtc ? sql.replace("CURRENT_TIMESTAMP(6)", "UTC_TIMESTAMP(6)") : sql));
  }

  @Override
  protected String suffix(TableSchema table) {
    Partitioning divided = table.partitioning();
    return (table.options().isEmpty()
            ? MySql.TABLE_OPTIONS + " COLLATE=" + collation
            : " ENGINE=InnoDB " + table.options())
        + MySqlComments.clause((MySql) database, table.comment())
        + (divided == null ? "" : " " + clauses.partitioning(divided));
  }
}
