package dev.waybill.jdbc.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.Deletes;
import dev.waybill.api.Location;
import dev.waybill.api.TableName;
import dev.waybill.api.connector.RowReader;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.TableDefinition;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.target.Write;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.jdbc.Contexts;
import dev.waybill.jdbc.type.JdbcColumn;
import dev.waybill.jdbc.write.Bookkeeping;
import dev.waybill.jdbc.write.JdbcTable;
import dev.waybill.jdbc.write.ScratchTable;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** The statements of merge, evolve and resume. Those that H2's SQL Server mode takes are run. */
class SqlServerStatementsTest {
  private final SqlServerTarget target =
      new SqlServerTarget(new SqlServer(Location.of("sqlserver://unused/db"), Contexts.plain()));

  private static JdbcColumn column(String name, String type, int size, boolean nullable) {
    return JdbcColumn.of(name, SqlServerTypes.of(type, size, 0), nullable, false, false);
  }

  private static TableRequest merge(@Nullable ExistingTable existing, Column... columns) {
    return new TableRequest(
        new TableName("s", "t"),
        new TableDefinition(List.of(columns), List.of(), null),
        new Write.Merge(
            List.of(columns[0].name()), null, false, Write.Merge.OnChange.UPDATE, Deletes.KEEP),
        existing,
        List.of(),
        false);
  }

  @Test
  void aMergeThatCreatesItsTableIndexesAKeyOfLimitedLength() {
    TableRequest request = merge(null, Column.of("k", DataType.VARCHAR));
    JdbcColumn key =
        JdbcColumn.of("k", target.typeFor(DataType.VARCHAR, true, request), true, false, false);

    assertThat(target.createTable(request.name(), List.of(key), request))
        .satisfiesExactly(
            table ->
                assertThat(table)
                    .isEqualTo(
                        "CREATE TABLE [s].[t] ([k] nvarchar(450) COLLATE Latin1_General_100_BIN2)"),
            index ->
                assertThat(index).matches("CREATE INDEX waybill_key_\\w+ ON \\Q[s].[t] ([k])\\E"));
  }

  @Test
  void aScratchTableIsTemporaryAndCopiesItsColumnsThroughAJoin() {
    TableName name = new TableName("s", "t");
    JdbcColumn id = column("id", "int", 0, false);
    JdbcTable table = new JdbcTable(name, List.of(id), null, Map.of());
    ScratchTable scratch =
        new ScratchTable(
            target.scratchName(name, "x"),
            table,
            List.of(id),
            List.of("[m] SMALLINT"),
            List.of(id),
            false);

    assertThat(target.createScratch(scratch))
        .containsExactly(
            "SELECT TOP 0 copied.[id] INTO [#x] FROM [s].[t] other LEFT JOIN [s].[t] copied ON 1 = 0",
            "ALTER TABLE [#x] ADD [m] SMALLINT");
  }

  @Test
  void anUpdateNamesItsTableByTheAliasOfAJoin() {
    assertThat(
            target
                .merges()
                .update(
                    "[t]",
                    "held",
                    "[#x] incoming",
                    "held.[k] = incoming.[k]",
                    Map.of("[v]", "incoming.[v]")))
        .isEqualTo(
            "UPDATE held SET [v] = incoming.[v] FROM [t] held JOIN [#x] incoming ON held.[k] = incoming.[k]");
  }

  @Test
  void aWidenedColumnStaysNotNull() throws SQLException {
    TableRequest request = merge(null, Column.of("n", DataType.BIGINT));

    assertThat(
            target.widen(null, request, column("n", "int", 0, false), DataType.BIGINT).statements())
        .containsExactly("ALTER TABLE [s].[t] ALTER COLUMN [n] bigint NOT NULL");
  }

  @Test
  void keptRowsAreClaimedForTheSessionAndRenamedWithoutBrackets() {
    assertThat(ApplicationLocks.query("waybill_a", Duration.ofSeconds(2)))
        .contains("@Resource = N'waybill_a'", "@LockOwner = 'Session'", "@LockTimeout = 2000");
    assertThat(target.rename(Map.of(new TableName("s", "kept"), new TableName("s", "it's"))))
        .containsExactly("EXEC sys.sp_rename N'[s].[kept]', N'it''s'");
  }

  @Test
  void textsAreTheSameOnlyIfTheirBytesAre() throws SQLException {
    String same = target.merges().same(column("a", "varchar", 9, true), "a", "b");
    try (Connection h2 = DriverManager.getConnection("jdbc:h2:mem:;MODE=MSSQLServer");
        Statement statement = h2.createStatement()) {
      statement.execute(
          """
          CREATE TABLE t (id int, a varchar_ignorecase(9), b varchar_ignorecase(9));
          INSERT INTO t VALUES (1, 'x', 'x'), (2, 'x', 'X'), (3, 'x', 'x '), (4, 'x', NULL)""");
      String query = "SELECT id FROM t WHERE " + same.replace("DATALENGTH", "OCTET_LENGTH");

      assertThat(RowReader.readAll(statement.executeQuery(query), row -> row.getInt(1)))
          .containsExactly(1);
    }
  }

  @Test
  void entriesOfTheHistoryAreNumberedAndHaveTheirIdOnce() throws SQLException {
    Bookkeeping tables = target.bookkeeping();
    try (Connection h2 = DriverManager.getConnection("jdbc:h2:mem:;MODE=MSSQLServer");
        Statement statement = h2.createStatement()) {
      for (String create :
          List.of(tables.createLoads("l"), tables.createStates("s"), tables.createNotes("n"))) {
        statement.execute(
            create
                .replace(SqlServerTypes.BINARY_COLLATION, "")
                .replace("SYSUTCDATETIME", "GETDATE"));
      }
      statement.execute("INSERT INTO l (load_id, waybill) VALUES ('b', ''), ('a', '')");

      assertThatThrownBy(
              () -> statement.execute("INSERT INTO l (load_id, waybill) VALUES ('a', '')"))
          .isInstanceOf(SQLIntegrityConstraintViolationException.class);
      assertThat(
              RowReader.readAll(
                  statement.executeQuery("SELECT load_id FROM l ORDER BY " + tables.orderColumn()),
                  row -> row.getString(1)))
          .containsExactly("b", "a");
    }
  }
}
