package dev.waybill.jdbc.sqlite;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.waybill.api.TableName;
import dev.waybill.api.schema.DatabaseSchema;
import dev.waybill.api.schema.DatabaseSchema.OtherObject;
import dev.waybill.api.schema.DatabaseSchema.StoredQuery;
import dev.waybill.api.schema.SqlFunction;
import dev.waybill.api.schema.SqlSyntax;
import dev.waybill.api.schema.SqlSyntax.Trait;
import dev.waybill.api.schema.TableSchema;
import dev.waybill.api.schema.TableSchema.Check;
import dev.waybill.api.schema.TableSchema.Computed;
import dev.waybill.api.schema.TableSchema.Default;
import dev.waybill.api.schema.TableSchema.Field;
import dev.waybill.api.schema.TableSchema.Identity;
import dev.waybill.api.schema.TableSchema.Index;
import dev.waybill.api.schema.TableSchema.Reference;
import dev.waybill.api.schema.TableSchema.Value;
import dev.waybill.api.source.TableSelection;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.jdbc.type.JdbcColumn;
import dev.waybill.kit.sql.translate.Token;
import dev.waybill.kit.sql.translate.Tokens;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads an SQLite file's schema, from its pragmas and from the SQL that it keeps. */
final class SqliteCatalog {

  static final SqlSyntax SYNTAX =
      new SqlSyntax(
          "SQLite",
          Set.of(
              Trait.BRACKETED_NAMES,
              Trait.QUOTED_STRINGS,
              Trait.INTEGER_DIVISION,
              Trait.DECIMALS_BY_VALUE,
              Trait.NULL_FOR_ZERO_DIVISOR,
              Trait.NULLS_SORT_LOW,
              Trait.WIDE_INTEGERS,
              Trait.LIKE_IGNORES_CASE,
              Trait.LOOSE_TYPES,
              Trait.TIMES_AS_TEXT),
          Map.of(
              "current_timestamp", SqlFunction.UTC_NOW,
              "datetime", SqlFunction.TO_TIMESTAMP,
              "unixepoch", SqlFunction.EPOCH_NOW,
              "strftime", SqlFunction.EPOCH_NOW));

  private record Stored(String type, String name, String table, String sql) {}

  private final Sqlite database;
  private final JdbcSession session;
  private final List<Stored> stored;
  private final Map<String, String> definitions = new HashMap<>();
  private final List<OtherObject> others = new ArrayList<>();
  private final boolean staysSqlite;

  SqliteCatalog(Sqlite database, JdbcSession session, @Nullable String targetSystem)
      throws SQLException {
    this.database = database;
    this.session = session;
    staysSqlite = SYNTAX.system().equals(targetSystem);
    stored =
        session.query(
            "SELECT type, name, tbl_name, sql FROM sqlite_master WHERE sql IS NOT NULL",
            row ->
                new Stored(row.getString(1), row.getString(2), row.getString(3), row.getString(4)));
    stored.stream()
        .filter(each -> !each.type().equals("trigger"))
        .forEach(each -> definitions.put(each.name(), each.sql()));
  }

  DatabaseSchema read(List<TableName> chosen, TableSelection selection) throws SQLException {
    List<TableSchema> tables = new ArrayList<>();
    for (TableName name : chosen) {
      tables.add(table(name));
    }
    List<StoredQuery> views =
        stored.stream()
            .filter(each -> each.type().equals("view"))
            .map(each -> new StoredQuery(new TableName(null, each.name()), each.sql(), null))
            .filter(view -> !selection.excludes(view.name()))
            .toList();
    Set<String> owners =
        Stream.concat(chosen.stream(), views.stream().map(StoredQuery::name))
            .map(name -> UniqueNames.fold(name.name()))
            .collect(toSet());
    stored.stream()
        .filter(
            each ->
                each.type().equals("trigger") && owners.contains(UniqueNames.fold(each.table())))
        .forEach(
            each ->
                others.add(
                    new OtherObject(
                        "trigger",
                        new TableName(null, each.table()),
                        each.name(),
                        each.sql(),
                        null)));
    return new DatabaseSchema(SYNTAX, null, tables, views, List.of(), others, List.of());
  }

  private TableSchema table(TableName name) throws SQLException {
    String sql = definitions.getOrDefault(name.name(), "");
    TableText text = TableText.parse(sql);
    if (sql.matches("(?is)CREATE\\s+VIRTUAL.*")) {
      others.add(
          new OtherObject(
              "module of table",
              name,
              name.name(),
              sql,
              "its rows are in an ordinary table, without their row ids"));
    }
    text.conflictClauses()
        .forEach(
            clause ->
                others.add(
                    new OtherObject(
                        "conflict clause",
                        name,
                        name.name(),
                        clause,
                        "a row that breaks the constraint is refused")));
    List<Field> fields =
        session.query(
            "SELECT name, type, \"notnull\", dflt_value, hidden FROM pragma_table_xinfo(?) WHERE hidden <> 1 ORDER BY cid",
            row -> field(row, text),
            name.name());
    TableSchema table = withPrimaryKey(TableSchema.of(name, fields, null, text.options()));
    for (Index index : indexes(table)) {
      table = table.with(index);
    }
    for (Reference key : references(name, text)) {
      table = table.with(key);
    }
    for (Check check : text.checks()) {
      table = table.with(check);
    }
    return table;
  }

  private Field field(ResultSet row, TableText text) throws SQLException {
    String name = row.getString(1);
    DeclaredType type = DeclaredType.parse(row.getString(2));
    String given = row.getString(4);
    String generated = text.generated().get(UniqueNames.fold(name));
    Value value =
        generated != null
            ? new Computed(generated, row.getInt(5) == 3)
            : JdbcColumn.isDefault(given) ? new Default(literal(given)) : null;
    String collation = text.collations().get(UniqueNames.fold(name));
    return new Field(
        name,
        row.getString(2),
        type.base().contains("CHAR") && type.size() > 0
            ? DataType.sized(TypeKind.VARCHAR, type.size())
            : null,
        !row.getBoolean(3),
        value,
        "BINARY".equals(collation) ? null : collation,
        null,
        null);
  }

  /** A lone name as a default is a string, unless it is a keyword. */
  private String literal(String given) {
    List<Token> tokens = Token.all(given, SYNTAX);
    Token first = tokens.get(0);
    return tokens.size() == 2
            && first.isName()
            && !first.is("TRUE", "FALSE", "CURRENT_TIMESTAMP", "CURRENT_DATE", "CURRENT_TIME")
        ? database.literal(first.text())
        : given;
  }

  /** A key that has no index of its own is the row id, which counts by itself. */
  private TableSchema withPrimaryKey(TableSchema table) throws SQLException {
    String name = table.name().name();
    List<String> key =
        session.query(
            "SELECT name FROM pragma_table_info(?) WHERE pk > 0 ORDER BY pk",
            row -> row.getString(1),
            name);
    if (key.isEmpty()) {
      return table;
    }
    TableSchema keyed =
        table.with(
            new Index(
                "",
                Index.Kind.PRIMARY_KEY,
                null,
                key.stream().map(column -> new Index.Part(column, true, 0, false)).toList(),
                null));
    if (session.number("SELECT count(*) FROM pragma_index_list(?) WHERE origin = 'pk'", name) > 0) {
      return keyed;
    }
    long last =
        session.number(
            "SELECT max(%s) FROM %s".formatted(database.quote(key.get(0)), database.quote(name)));
    if (definitions.containsKey("sqlite_sequence")) {
      last =
          Math.max(
              last, session.number("SELECT max(seq) FROM sqlite_sequence WHERE name = ?", name));
    }
    Identity identity = new Identity(last == Long.MAX_VALUE ? last : last + 1, 1, false, null);
    return keyed.mapFields(
        field -> field.name().equals(key.get(0)) ? field.withValue(identity) : field);
  }

  private List<Index> indexes(TableSchema table) throws SQLException {
    record Listed(String name, boolean unique) {}
    List<Index> indexes = new ArrayList<>();
    for (Listed index :
        session.query(
            "SELECT name, \"unique\" FROM pragma_index_list(?) WHERE origin <> 'pk' ORDER BY seq DESC",
            row -> new Listed(row.getString(1), row.getBoolean(2)),
            table.name().name())) {
      String sql = definitions.get(index.name());
      Tokens tokens = new Tokens(requireNonNullElse(sql, "()"), SYNTAX);
      tokens.until("(");
      tokens.expect("(");
      List<String> written = tokens.list(() -> tokens.until(","));
      tokens.expect(")");
      indexes.add(
          new Index(
              sql == null ? "" : index.name(),
              sql == null
                  ? Index.Kind.UNIQUE_KEY
                  : index.unique() ? Index.Kind.UNIQUE_INDEX : Index.Kind.INDEX,
              null,
              session.query(
                  "SELECT seqno, name, \"desc\", upper(coll) FROM pragma_index_xinfo(?) WHERE key ORDER BY seqno",
                  row -> part(row, table, written, index.unique()),
                  index.name()),
              tokens.accept("WHERE") ? tokens.until(";") : null));
    }
    return indexes;
  }

  /** Elsewhere, what is unique without regard to letter case is unique in lower case. */
  private Index.Part part(ResultSet row, TableSchema table, List<String> written, boolean unique)
      throws SQLException {
    String column = row.getString(2);
    String collation = row.getString(4);
    boolean descending = row.getBoolean(3);
    if (column == null) {
      return new Index.Part(
          new Tokens(written.get(row.getInt(1)), SYNTAX).until("ASC", "DESC"),
          false,
          0,
          descending);
    } else if (staysSqlite
        && !collation.equals(
            requireNonNullElse(requireNonNull(table.field(column)).collation(), "BINARY"))) {
      return new Index.Part(
          database.quote(column) + " COLLATE " + database.quote(collation), false, 0, descending);
    }
    boolean lowers =
        !staysSqlite
            && unique
            && collation.equals("NOCASE")
            && requireNonNull(table.field(column)).collation() == null;
    return new Index.Part(
        lowers ? "lower(" + database.quote(column) + ")" : column, !lowers, 0, descending);
  }

  /**
   * The pragma numbers them from the last. A key that names no columns of its parent has none here.
   */
  private List<Reference> references(TableName table, TableText text) throws SQLException {
    Map<Integer, Reference> keys = new LinkedHashMap<>();
    session.query(
        "SELECT id, \"table\", \"from\", \"to\", on_delete, on_update FROM pragma_foreign_key_list(?) ORDER BY id DESC, seq",
        row -> {
          int place = text.keys().size() - 1 - row.getInt(1);
          TableText.Key written = place < 0 ? new TableText.Key("", "") : text.keys().get(place);
          Reference part =
              new Reference(
                  written.name(),
                  List.of(row.getString(3)),
                  new TableName(null, row.getString(2)),
                  Stream.ofNullable(row.getString(4)).toList(),
                  row.getString(5),
                  row.getString(6),
                  written.deferral(),
                  true);
          return keys.merge(row.getInt(1), part, Reference::followedBy);
        },
        table.name());
    return List.copyOf(keys.values());
  }
}
