package dev.waybill.jdbc.mysql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.waybill.api.TableName;
import dev.waybill.api.schema.DatabaseSchema;
import dev.waybill.api.schema.DatabaseSchema.OtherObject;
import dev.waybill.api.schema.DatabaseSchema.StoredQuery;
import dev.waybill.api.schema.SqlFunction;
import dev.waybill.api.schema.SqlSyntax;
import dev.waybill.api.schema.SqlSyntax.Trait;
import dev.waybill.api.schema.TableSchema;
import dev.waybill.api.schema.TableSchema.Default;
import dev.waybill.api.schema.TableSchema.Field;
import dev.waybill.api.schema.TableSchema.Identity;
import dev.waybill.api.schema.TableSchema.Partition;
import dev.waybill.api.schema.TableSchema.Partitioning;
import dev.waybill.jdbc.read.SchemaSource;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.kit.sql.schema.CatalogQueries;
import dev.waybill.kit.sql.translate.Token;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the schema of MySQL and MariaDB. */
record MySqlCatalog(MySql database) implements SchemaSource {

  static final SqlSyntax SYNTAX =
      new SqlSyntax(
          "MySQL",
          Set.of(
              Trait.BACKSLASH_ESCAPES,
              Trait.NULL_FOR_ZERO_DIVISOR,
              Trait.NULLS_SORT_LOW,
              Trait.WIDE_INTEGERS,
              Trait.FLOATS_ROUND_TO_EVEN,
              Trait.DATES_STAY_DATES),
          Map.of(
              "concat", SqlFunction.CONCAT,
              "length", SqlFunction.BYTE_LENGTH,
              "uuid", SqlFunction.NEW_UUID,
              "curdate", SqlFunction.TODAY,
              "curtime", SqlFunction.TIME_NOW,
              "localtime", SqlFunction.NOW,
              "utc_timestamp", SqlFunction.UTC_NOW,
              "unix_timestamp", SqlFunction.EPOCH_NOW));

  /** An identity's next value is added later, as a server joins these views very slowly. */
  private static final String COLUMNS =
      """
      SELECT table_schema, table_name, column_name, concat(column_type, coalesce(concat(' COLLATE ', collation_name), '')),
        is_nullable = 'YES', %2$s, %3$s, extra LIKE '%%STORED%%', IF(extra LIKE '%%auto_increment%%', 1, NULL), 1, 0,
        IF(collation_name LIKE '%%_ci' AND data_type NOT IN ('enum', 'set'), collation_name, NULL),
        IF(extra LIKE '%%on update%%', substring_index(substr(extra, locate('on update', lower(extra)) + 10), ',', 1), NULL), NULL
      FROM information_schema.columns WHERE table_schema %1$s ORDER BY ordinal_position""";

  private static final String INDEXES =
      """
      SELECT table_schema, table_name, index_name,
        CASE WHEN index_name = 'PRIMARY' THEN 'PRIMARY_KEY' WHEN non_unique = 0 THEN 'UNIQUE_KEY' ELSE 'INDEX' END,
        IF(index_type IN ('BTREE', 'HASH'), NULL, index_type), column_name, %2$s,
        IF(index_type IN ('BTREE', 'HASH'), coalesce(sub_part, 0), 0), coalesce(collation = 'D', 0), NULL
      FROM information_schema.statistics WHERE table_schema %1$s ORDER BY index_name, seq_in_index""";

  private static final String REFERENCES =
      """
      SELECT k.table_schema, k.table_name, k.constraint_name, k.column_name, k.referenced_table_schema, k.referenced_table_name,
        k.referenced_column_name, r.delete_rule, r.update_rule, NULL, 1
      FROM information_schema.key_column_usage k JOIN information_schema.referential_constraints r
        ON r.constraint_schema = k.table_schema AND r.constraint_name = k.constraint_name AND r.table_name = k.table_name
      WHERE k.table_schema %1$s AND r.constraint_schema %1$s AND k.referenced_table_name IS NOT NULL
      ORDER BY k.constraint_name, k.ordinal_position""";

  private static final String MARIADB_CHECKS =
      "SELECT constraint_schema, table_name, constraint_name, check_clause, NULL FROM information_schema.check_constraints WHERE constraint_schema %s ORDER BY 3";

  private static final String MYSQL_CHECKS =
      """
      SELECT t.table_schema, t.table_name, t.constraint_name, %2$s, NULL
      FROM information_schema.table_constraints t JOIN information_schema.check_constraints c USING (constraint_schema, constraint_name)
      WHERE t.table_schema %1$s AND t.constraint_type = 'CHECK' AND t.enforced = 'YES' ORDER BY 3""";

  private static final List<String> OTHERS =
      List.of(
          """
          SELECT NULL, NULL, 'event', event_name,
            concat('ON SCHEDULE ', coalesce(concat('AT ', execute_at), concat('EVERY ', interval_value, ' ', interval_field)), ' DO ', event_definition),
            'it would start to run at once; create it anew' FROM information_schema.events WHERE event_schema %s ORDER BY 4""",
          """
          SELECT table_schema, table_name, 'history of table', table_name, 'WITH SYSTEM VERSIONING', 'only the present rows are carried'
          FROM information_schema.tables WHERE table_schema %s AND table_type = 'SYSTEM VERSIONED'""",
          """
          SELECT DISTINCT table_schema, table_name, 'subpartitions', table_name, concat(subpartition_method, ' (', subpartition_expression, ')'), 'each partition is whole'
          FROM information_schema.partitions WHERE table_schema %s AND subpartition_name IS NOT NULL""",
          """
          SELECT table_schema, table_name, 'invisibility', column_name, 'INVISIBLE', 'SELECT * shows the column'
          FROM information_schema.columns WHERE table_schema %s AND extra LIKE '%%INVISIBLE%%'""");

  @Override
  public SqlSyntax syntax() {
    return SYNTAX;
  }

  @Override
  public CatalogQueries queries(JdbcSession session, List<String> schemas) throws SQLException {
    String in = SchemaSource.inList(database, schemas);
    boolean mariaDb = session.text("SELECT VERSION()").contains("MariaDB");
    // MySQL has a literal default bare, and the quotes of an expression escaped.
    UnaryOperator<String> sql =
        column ->
            mariaDb
                ? column
                : "replace(%s, concat(char(92 USING ascii), ''''), '''')".formatted(column);
    String defaults =
        mariaDb
            ? "column_default"
            : "IF(extra LIKE '%%DEFAULT_GENERATED%%' OR data_type = 'bit', %s, IF(column_default IS NULL, NULL, quote(column_default)))"
                .formatted(sql.apply("column_default"));
    return new CatalogQueries(
        COLUMNS.formatted(in, defaults, sql.apply("generation_expression")),
        List.of(INDEXES.formatted(in, mariaDb ? "NULL" : sql.apply("expression"))),
        REFERENCES.formatted(in),
        mariaDb
            ? MARIADB_CHECKS.formatted(in)
            : MYSQL_CHECKS.formatted(in, sql.apply("c.check_clause")),
        """
        SELECT table_schema, table_name, concat(view_definition, IF(check_option = 'NONE' OR view_definition = '', '', concat(' WITH ', check_option, ' CHECK OPTION'))), NULL
        FROM information_schema.views WHERE table_schema %s ORDER BY 2"""
            .formatted(in),
        sequences(session, in),
        OTHERS.stream().map(query -> query.formatted(in)).toList());
  }

  private @Nullable String sequences(JdbcSession session, String in) throws SQLException {
    List<String> queries =
        session.query(
            "SELECT table_schema, table_name FROM information_schema.tables WHERE table_schema %s AND table_type = 'SEQUENCE'"
                .formatted(in),
            row ->
                "SELECT %s, %s, next_not_cached_value, IF(increment = 0, 1, increment), minimum_value, maximum_value, cycle_option FROM %s"
                    .formatted(
                        database.literal(row.getString(1)),
                        database.literal(row.getString(2)),
                        database.quote(name(row))));
    return queries.isEmpty() ? null : String.join(" UNION ALL ", queries);
  }

  private static TableName name(ResultSet row) throws SQLException {
    return new TableName(row.getString(1), row.getString(2));
  }

  @Override
  public DatabaseSchema complete(JdbcSession session, DatabaseSchema schema, String targetSystem)
      throws SQLException {
    if (schema.tables().isEmpty()) {
      return schema;
    }
    String in =
        SchemaSource.inList(
            database,
            schema.tables().stream()
                .map(table -> requireNonNull(table.name().schema()))
                .distinct()
                .toList());
    Map<TableName, Long> counters = counters(session, in);
    Map<TableName, Partitioning> partitions = partitions(session, in);
    boolean staysMySql = targetSystem.equals(SYNTAX.system());
    Map<TableName, String> collations = staysMySql ? collations(session, in) : Map.of();
    List<TableSchema> tables = new ArrayList<>();
    List<OtherObject> others = new ArrayList<>(schema.others());
    others.addAll(
        new StoredPrograms(database, session)
            .read(in, schema, sql -> staysMySql ? local(sql, schema) : sql));
    for (TableSchema table : schema.tables()) {
      Partitioning divided = partitions.get(table.name());
      TableSchema counted =
          (divided == null ? table : table.with(divided))
              .mapFields(
                  field ->
                      field.value() instanceof Identity own
                          ? field.withValue(own.with(counters.getOrDefault(table.name(), 1L), null))
                          : field);
      MySqlColumns columns = new MySqlColumns(database, session, others::add);
      tables.add(
          staysMySql
              ? columns
                  .withinMySql(counted)
                  .mapFields(field -> local(field, schema))
                  .withOptions(collations.getOrDefault(table.name(), ""))
              : columns.forAnotherSystem(counted));
    }
    List<StoredQuery> views =
        schema.views().stream()
            .map(
                view ->
                    staysMySql
                        ? new StoredQuery(view.name(), local(view.sql(), schema), null)
                        : view)
            .toList();
    return new DatabaseSchema(
        SYNTAX, schema.defaultSchema(), tables, views, schema.sequences(), others, List.of());
  }

  private static Map<TableName, Long> counters(JdbcSession session, String in) throws SQLException {
    // MySQL would give a value of up to a day ago.
    session.execute("SET @waybill = NULL /*!80003 , information_schema_stats_expiry = 0 */");
    return session
        .query(
            "SELECT table_schema, table_name, least(auto_increment, %s) FROM information_schema.tables WHERE table_schema %s AND auto_increment > 0"
                .formatted(Long.MAX_VALUE, in),
            row -> Map.entry(name(row), row.getLong(3)))
        .stream()
        .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** Each table's clause for the collation that a later column gets. */
  private static Map<TableName, String> collations(JdbcSession session, String in)
      throws SQLException {
    return session
        .query(
            "SELECT table_schema, table_name, table_collation FROM information_schema.tables WHERE table_schema %s AND table_collation IS NOT NULL"
                .formatted(in),
            row -> Map.entry(name(row), "COLLATE=" + row.getString(3)))
        .stream()
        .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  private static Map<TableName, Partitioning> partitions(JdbcSession session, String in)
      throws SQLException {
    return session
        .query(
            """
            SELECT DISTINCT table_schema, table_name, partition_method, coalesce(partition_expression, ''), partition_name, partition_description, partition_ordinal_position
            FROM information_schema.partitions WHERE table_schema %s AND partition_name IS NOT NULL AND partition_method <> 'SYSTEM_TIME' ORDER BY 7"""
                .formatted(in),
            row ->
                Map.entry(
                    name(row),
                    new Partitioning(
                        row.getString(3),
                        row.getString(4),
                        List.of(new Partition(row.getString(5), row.getString(6))))))
        .stream()
        .collect(
            toMap(
                Map.Entry::getKey,
                Map.Entry::getValue,
                (start, more) ->
                    new Partitioning(
                        start.method(),
                        start.key(),
                        Stream.concat(start.partitions().stream(), more.partitions().stream())
                            .toList())));
  }

  private static Field local(Field field, DatabaseSchema schema) {
    return field.value() instanceof Default given
        ? field.withValue(new Default(local(given.expression(), schema)))
        : field;
  }

  /**
   * SQL without the source's database before its tables' names, which the target must not go on
   * reading.
   */
  private static String local(String sql, DatabaseSchema schema) {
    List<Token> tokens = Token.all(sql, SYNTAX);
    Set<String> relations =
        Stream.of(
                schema.tables().stream().map(TableSchema::name),
                schema.views().stream().map(StoredQuery::name))
            .flatMap(names -> names)
            .map(TableName::name)
            .collect(toSet());
    StringBuilder local = new StringBuilder(sql);
    for (int i = tokens.size() - 3; i >= 0; i--) {
      // A table may have its database's name, and then stands before a column.
      boolean isTable =
          i > 0
              && (tokens.get(i - 1).is(".")
                  || (relations.contains(tokens.get(i).text())
                      && !relations.contains(tokens.get(i + 2).text())));
      if (tokens.get(i).isName()
          && tokens.get(i).text().equals(schema.defaultSchema())
          && tokens.get(i + 1).is(".")
          && !isTable) {
        local.delete(tokens.get(i).start(), tokens.get(i + 1).end());
      }
    }
    return local.toString();
  }
}
