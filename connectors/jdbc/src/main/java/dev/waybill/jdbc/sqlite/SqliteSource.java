package dev.waybill.jdbc.sqlite;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.schema.DatabaseSchema;
import dev.waybill.api.source.LowerBound;
import dev.waybill.api.source.TableSelection;
import dev.waybill.api.source.View;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.jdbc.read.Decoding;
import dev.waybill.jdbc.read.JdbcListedTable;
import dev.waybill.jdbc.read.ListedColumn;
import dev.waybill.jdbc.read.ResultColumn;
import dev.waybill.jdbc.read.SourceDialect;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads an SQLite file in one transaction. */
public final class SqliteSource implements SourceDialect {
  private static final int FEWEST_BYTES_PER_VALUE = 8;
  private static final int MOST_BYTES_PER_VALUE = 1024;
  private static final String TABLES =
      "pragma_table_list t WHERE t.schema = 'main' AND t.type <> 'shadow' AND t.name NOT LIKE 'sqlite\\_%' ESCAPE '\\'";

  private final Sqlite database;
  private final Set<String> withRowId = new HashSet<>();
  private volatile StoredValues values = new StoredValues(Fetch.THROUGH_JDBC);

  private volatile boolean staysSqlite;

  public SqliteSource(Sqlite database) {
    this.database = database;
  }

  @Override
  public JdbcDatabase database() {
    return database;
  }

  @Override
  public @Nullable String defaultSchema(JdbcSession session) {
    return null;
  }

  @Override
  public List<JdbcListedTable> tables(JdbcSession session, boolean everySchema)
      throws SQLException {
    record Entry(String name, String type, boolean withoutRowId, int columns) {}
    List<Entry> entries =
        session.query(
            "SELECT t.name, t.type, t.wr, t.ncol FROM " + TABLES + " ORDER BY 1",
            row -> new Entry(row.getString(1), row.getString(2), row.getBoolean(3), row.getInt(4)));
    double fileBytes = (double) database.file().toFile().length();
    double[] counts = new double[entries.size()];
    for (int i = 0; i < counts.length; i++) {
      Entry entry = entries.get(i);
      if (entry.type().equals("table") && !entry.withoutRowId()) {
        withRowId.add(entry.name());
        long rows =
            session.number(
                "SELECT (SELECT max(_rowid_) FROM %1$s) - (SELECT min(_rowid_) FROM %1$s) + 1"
                    .formatted(database.quote(entry.name())));
        // Row ids may be sparse, but no table has more values than its file has bytes.
        counts[i] = Math.min((double) Math.max(0, rows) * entry.columns(), fileBytes);
      }
    }
    // SQLite knows a table's size only by reading it, so the file is shared out by values.
    double bytesPerValue =
        Math.min(MOST_BYTES_PER_VALUE, fileBytes / Math.max(1, Arrays.stream(counts).sum()));
    List<JdbcListedTable> tables = new ArrayList<>();
    for (int i = 0; i < counts.length; i++) {
      Entry entry = entries.get(i);
      // A table with sparse row ids must not make the others seem empty.
      double bytes =
          Math.min(fileBytes, counts[i] * Math.max(FEWEST_BYTES_PER_VALUE, bytesPerValue));
      tables.add(
          new JdbcListedTable(
              new TableName(null, entry.name()),
              entry.type().equals("view"),
              (long) bytes,
              null,
              null));
    }
    return tables;
  }

  @Override
  public List<ListedColumn> columns(JdbcSession session, List<TableName> tables)
      throws SQLException {
    List<ListedColumn> columns = new ArrayList<>();
    for (TableName table : tables) {
      try {
        columns.addAll(
            session.query(
                "SELECT NULL, ?1, name, NOT \"notnull\", NULL, pk FROM pragma_table_xinfo(?1) WHERE hidden <> 1 ORDER BY cid",
                ListedColumn::of,
                table.name()));
      } catch (SQLException e) {
        // A virtual table needs its module, and a view its tables.
        if (database.classify(e) != ErrorCode.INVALID_SQL) {
          throw e;
        }
        String shown = Texts.printable(table.toString());
        throw new LoadException(
            ErrorCode.SOURCE_FAILED,
            "cannot read table %s: %s; leave it out with --exclude '%s'"
                .formatted(shown, database.reason(e), shown),
            e);
      }
    }
    return columns;
  }

  /**
   * With a rollback journal nobody can commit while this reader holds its lock, so further readers
   * see what it sees. With a write-ahead log they would not.
   */
  @Override
  public View begin(JdbcSession session, List<TableName> tables) throws SQLException {
    session.connection().setAutoCommit(false);
    session.number("SELECT count(*) FROM sqlite_master");
    if (session.text("PRAGMA encoding").equals("UTF-8")) {
      values = new StoredValues(Fetch.AS_BYTES);
    }
    return new View(!session.text("PRAGMA journal_mode").equals("wal"), null);
  }

  /** A writer that waits for the first reader keeps out any other, so waiting would be in vain. */
  @Override
  public void join(JdbcSession session) throws SQLException {
    session.execute("PRAGMA busy_timeout = 0");
    begin(session, List.of());
  }

  @Override
  public @Nullable String splitKey(TableName table, List<Column> columns, List<String> primaryKey) {
    return withRowId.contains(table.name())
            && columns.stream().noneMatch(column -> column.name().equalsIgnoreCase("_rowid_"))
        ? "_rowid_"
        : null;
  }

  @Override
  public List<ResultColumn> describe(PreparedStatement query, boolean stored) throws SQLException {
    return DeclaredColumns.of(query);
  }

  @Override
  public DatabaseSchema schema(
      JdbcSession session,
      List<TableName> tables,
      TableSelection selection,
      @Nullable String targetSystem)
      throws SQLException {
    if (SqliteCatalog.SYNTAX.system().equals(targetSystem)) {
      staysSqlite = true;
    }
    return new SqliteCatalog(database, session, targetSystem).read(tables, selection);
  }

  @Override
  public List<Decoding> decodings(ResultColumn column) {
    return (staysSqlite ? values.unchanging() : values)
        .decodings(DeclaredType.parse(column.typeName()));
  }

  /**
   * Times are text, so the bound is a whole day, which comes before each of its spellings. Without
   * the hint, SQLite expects so many rows that it reads the whole table.
   */
  @Override
  public @Nullable String atLeast(ResultColumn column, LowerBound bound) {
    DeclaredType declared = DeclaredType.parse(column.typeName());
    DataType promised = declared.promised();
    BigDecimal number = bound.number();
    String time = bound.time(0);
    String literal = null;
    if (number != null) {
      if (declared.affinity() == DeclaredType.Affinity.INTEGER
          || declared.affinity() == DeclaredType.Affinity.NUMERIC) {
        literal = number.setScale(0, RoundingMode.FLOOR).toPlainString();
      }
    } else if (time != null && promised != null && promised.kind() == bound.type().kind()) {
      LocalDate day = LocalDate.parse(time.split(" ", -1)[0]);
      // West of Greenwich, the same instant is written with the day before.
      literal =
          database.literal(
              day.minusDays(promised.kind() == TypeKind.TIMESTAMPTZ ? 1 : 0).toString());
    }
    return literal == null
        ? null
        : "likelihood(%s >= %s, 0.001)".formatted(database.quote(column.name()), literal);
  }

  /** A plain IS NULL on a row id or a NOT NULL column keeps an OR from using the index. */
  @Override
  public String isNull(ResultColumn column) {
    return database.quote(column.name()) + " IS (SELECT NULL)";
  }
}
