package dev.waybill.jdbc.binlog;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.TableName;
import dev.waybill.api.run.DigestText;
import dev.waybill.jdbc.mysql.MySql;
import dev.waybill.jdbc.session.JdbcSession;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What the catalog says of a table whose changes matter.
 *
 * @param obstacle why its rows can change with no event in the log; null if they cannot
 * @param definition a digest of its CREATE TABLE
 * @param columns their names, in lower case
 * @param cascades its foreign keys that change its rows. The log does not have those changes
 */
record BinlogTable(
    TableName name,
    @Nullable String obstacle,
    String definition,
    List<String> columns,
    List<KeyPart> key,
    List<Cascade> cascades) {
  /**
   * A foreign key.
   *
   * @param onUpdate the parent's columns whose change cascades
   */
  record Cascade(TableName parent, boolean onDelete, List<String> onUpdate) {}

  private static final String NAME = "`(?:[^`]|``)*+`";
  private static final String NAMES = "(?:%s|, ?)++".formatted(NAME);
  private static final String ACTION = "(?:CASCADE|SET NULL|SET DEFAULT)";

  /** MariaDB's catalog hides foreign keys from a user who may only read, and this text does not. */
  private static final Pattern FOREIGN_KEY =
      Pattern.compile(
          "FOREIGN KEY \\(%2$s\\) REFERENCES (?:(%1$s)\\.)?(%1$s) \\((%2$s)\\)(?:( ON DELETE %3$s)| ON DELETE (?:RESTRICT|NO ACTION))?( ON UPDATE %3$s)?"
              .formatted(NAME, NAMES, ACTION));

  private static final Pattern ENGINE =
      Pattern.compile("\n\\) ENGINE=(InnoDB|MyISAM|Aria|ROCKSDB|MEMORY)\\b");
  private static final Pattern UNSTABLE_COLUMN =
      Pattern.compile(
          "GENERATED ALWAYS AS .*\\b(?:cur(?:date|time|rent_\\w+)\\(|sysdate\\(|utc_\\w+\\(|rand\\(|uuid\\w*\\(\\)|unix_timestamp\\(\\)).* VIRTUAL");

  private static final String COLUMNS =
      """
      SELECT column_name, ordinal_position - 1, lower(data_type), column_type LIKE '%unsigned%', coalesce(character_set_name, ''), character_octet_length
      FROM information_schema.columns WHERE table_schema = ? AND table_name = ? ORDER BY ordinal_position""";

  /**
   * Some tables, and all from which a change can cascade to them. One that this user may not see is
   * left out.
   */
  static Map<TableName, BinlogTable> withParents(
      MySql database, JdbcSession session, List<TableName> names) throws SQLException {
    String mode = session.text("SELECT @@sql_mode");
    session.execute("SET sql_mode = '', sql_quote_show_create = 1");
    Map<TableName, BinlogTable> tables = new LinkedHashMap<>();
    Set<TableName> asked = new HashSet<>();
    for (Deque<TableName> wanted = new ArrayDeque<>(names); !wanted.isEmpty(); ) {
      TableName name = wanted.remove();
      BinlogTable table = asked.add(name) ? read(database, session, name) : null;
      if (table != null) {
        tables.put(name, table);
        table.cascades().forEach(cascade -> wanted.add(cascade.parent()));
      }
    }
    session.update("SET sql_mode = ?", mode);
    return tables;
  }

  private static @Nullable BinlogTable read(MySql database, JdbcSession session, TableName name)
      throws SQLException {
    String created;
    List<String> key;
    try {
      created =
          session
              .query("SHOW CREATE TABLE " + database.quote(name), row -> row.getString(2))
              .get(0);
      key =
          session.query(
              "SHOW KEYS FROM %s WHERE key_name = 'PRIMARY'".formatted(database.quote(name)),
              row -> row.getString("column_name"));
    } catch (SQLException e) {
      if (!String.valueOf(e.getSQLState()).startsWith("42")) {
        throw e;
      }
      return null;
    }
    List<KeyPart> columns =
        session.query(
            COLUMNS,
            row ->
                new KeyPart(
                    row.getString(1),
                    row.getInt(2),
                    row.getString(3),
                    row.getBoolean(4),
                    row.getString(5),
                    row.getLong(6)),
            requireNonNull(name.schema()),
            name.name());
    return new BinlogTable(
        name,
        obstacle(session, created),
        DigestText.digest(created.replaceFirst(" AUTO_INCREMENT=\\d+", "")),
        columns.stream().map(column -> column.name().toLowerCase(Locale.ROOT)).toList(),
        key.stream()
            .flatMap(part -> columns.stream().filter(column -> column.name().equals(part)))
            .toList(),
        FOREIGN_KEY
            .matcher(created)
            .results()
            .filter(found -> found.group(4) != null || found.group(5) != null)
            .map(found -> cascade(name, found))
            .toList());
  }

  private static @Nullable String obstacle(JdbcSession session, String created)
      throws SQLException {
    Matcher engine = ENGINE.matcher(created);
    if (!engine.find()) {
      return "it is a view, or its engine keeps its rows elsewhere";
    }
    if (engine.group(1).equals("MyISAM")
        && session.number(
                "SELECT count(*) FROM information_schema.tables WHERE engine = 'MRG_MyISAM'")
            > 0) {
      return "a MERGE table may write to it";
    }
    return UNSTABLE_COLUMN.matcher(created).find()
        ? "a virtual column of it changes by itself"
        : null;
  }

  private static Cascade cascade(TableName child, MatchResult found) {
    return new Cascade(
        new TableName(
            found.group(1) == null ? child.schema() : unquote(found.group(1)),
            unquote(found.group(2))),
        found.group(4) != null,
        found.group(5) == null
            ? List.of()
            : Pattern.compile(NAME)
                .matcher(found.group(3))
                .results()
                .map(column -> unquote(column.group()).toLowerCase(Locale.ROOT))
                .toList());
  }

  private static String unquote(String name) {
    return name.substring(1, name.length() - 1).replace("``", "`");
  }

  /** The condition for the rows with some keys. */
  String lookup(MySql database, List<List<String>> keys) {
    String tuple = key.size() == 1 ? "%s" : "(%s)";
    return keys.isEmpty()
        ? "1 = 0"
        : keys.stream()
            .map(
                values ->
                    tuple.formatted(
                        IntStream.range(0, key.size())
                            .mapToObj(i -> key.get(i).literal(values.get(i)))
                            .collect(joining(","))))
            .collect(
                joining(
                    ",",
                    tuple.formatted(database.quote(key.stream().map(KeyPart::name).toList()))
                        + " IN (",
                    ")"));
  }
}
