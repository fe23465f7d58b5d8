package dev.waybill.iceberg;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.iceberg.catalog.IcebergAddress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The three outcomes of a commit, for one table and for several, and how a catalog is entered. */
class CommitTest {
  private final Path folder;
  private final TestCatalog catalog;

  CommitTest(@TempDir Path folder) {
    this.folder = folder;
    catalog = new TestCatalog(folder.resolve("warehouse"));
  }

  private Load load(int id, Mode mode) {
    return Load.query("SELECT %s AS id".formatted(id)).to(catalog.location()).table("t").mode(mode);
  }

  private Load both(int id) throws IOException {
    Path inbox = Files.createDirectories(folder.resolve("inbox"));
    Files.writeString(inbox.resolve("a.csv"), "id\n" + id);
    Files.writeString(inbox.resolve("b.csv"), "id\n" + id);
    return Load.from(inbox).to(catalog.location()).table("{file}").mode(Mode.APPEND);
  }

  private static LoadException refusal(Load load) {
    return requireNonNull(catchThrowableOfType(LoadException.class, load::run));
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> all = Files.walk(Files.createDirectories(folder.resolve("warehouse")))) {
      return all.filter(Files::isRegularFile).sorted().toList();
    }
  }

  /** Meddles with the commit request that has this number, counted from now. */
  private void atCommit(int number, TestCatalog.Meddler meddler) {
    AtomicInteger commits = new AtomicInteger();
    catalog.meddler =
        (request, response, server) -> {
          if (TestCatalog.isCommit(request) && commits.incrementAndGet() == number) {
            meddler.handle(request, response, server);
          } else {
            server.run();
          }
        };
  }

  private void beforeCommit(Consumer<Table> other) {
    atCommit(
        1,
        (request, response, server) -> {
          other.accept(catalog.table("t"));
          server.run();
        });
  }

  @Test
  void anAppendThatLosesARaceTriesAgainAndAReplaceDoesNot() throws IOException {
    load(1, Mode.CREATE).run();
    beforeCommit(table -> Rows.append(table, Rows.of(table.schema(), 2)));
    load(3, Mode.APPEND).run();
    assertThat(catalog.values("t", "id")).containsExactly("1", "2", "3");

    int files = files().size();
    beforeCommit(table -> Rows.append(table, Rows.of(table.schema(), 4)));
    assertThat(refusal(load(9, Mode.REPLACE)).code()).isEqualTo(ErrorCode.CONFLICT);
    assertThat(catalog.values("t", "id")).containsExactly("1", "2", "3", "4");
    assertThat(files()).as("the other writer's data file, manifest and list").hasSize(files + 3);
  }

  @ParameterizedTest
  @ValueSource(ints = {409, 502})
  void aLostReplyLoadsEachRowOnce(int status) {
    for (int id = 1; id <= 2; id++) {
      atCommit(
          1,
          (request, response, server) -> {
            catalog.serveUnheard(request, response);
            TestCatalog.answer(response, status, "lost");
          });
      load(id, Mode.APPEND).run();
    }
    assertThat(catalog.values("t", "id")).containsExactly("1", "2");
  }

  @Test
  void whileTheOutcomeIsUnknownNothingIsDeleted() throws IOException {
    load(1, Mode.CREATE).run();
    AtomicBoolean down = new AtomicBoolean();
    catalog.meddler =
        (request, response, server) -> {
          if (down.get()) {
            TestCatalog.answer(response, 403, "down");
          } else if (TestCatalog.isCommit(request)) {
            down.set(true);
            catalog.serveUnheard(request, response);
            TestCatalog.answer(response, 504, "down");
          } else {
            server.run();
          }
        };
    LoadException unknown = refusal(load(2, Mode.APPEND));
    assertThat(unknown.code()).isEqualTo(ErrorCode.COMMIT_UNKNOWN);
    assertThat(unknown)
        .hasMessageContaining(Long.toString(catalog.table("t").currentSnapshot().snapshotId()));
    assertThat(catalog.values("t", "id")).containsExactly("1", "2");
  }

  @Test
  void severalTablesCommitTogetherOrNotAtAll() throws IOException {
    atCommit(3, (request, response, server) -> TestCatalog.answer(response, 403, "not today"));
    assertThat(refusal(both(1)).code()).isEqualTo(ErrorCode.ACCESS_DENIED);
    assertThat(catalog.backend.listNamespaces()).isEmpty();
    assertThat(files()).isEmpty();

    both(1).run();
    atCommit(
        2, (request, response, server) -> TestCatalog.answer(response, 403, "a second request"));
    both(2).run();
    for (String table : List.of("a", "b")) {
      assertThat(catalog.values(table, "id")).containsExactly("1", "2");
      assertThat(catalog.table(table).snapshots()).hasSize(2);
    }
  }

  /** Leaves the catalog as a load does that dies just before its transaction. */
  private void leavePlaceholders() throws IOException {
    AtomicBoolean dead = new AtomicBoolean();
    catalog.meddler =
        (request, response, server) -> {
          if (dead.get() || request.getRequestURI().endsWith("/transactions/commit")) {
            dead.set(true);
            TestCatalog.answer(response, 403, "dead");
          } else {
            server.run();
          }
        };
    refusal(both(1));
    catalog.meddler = (request, response, server) -> server.run();
    assertThat(catalog.tables()).containsExactly("a", "b");
  }

  @Test
  void whatADeadLoadLeftIsNoTableAndTheNextLoadTakesItOver() throws IOException {
    leavePlaceholders();
    Load copy = Load.from(catalog.location()).to(folder.resolve("copy.duckdb").toString());
    assertThat(refusal(copy).code()).isEqualTo(ErrorCode.SOURCE_NOT_FOUND);

    Load.query("SELECT 'x' AS note, '7' AS id")
        .to(catalog.location())
        .table("a")
        .outputOptions(new OutputOptions(List.of("truncate(1, note)"), null, null))
        .run();
    assertThat(Rows.read(catalog.table("a"), Expressions.equal("note", "x")))
        .singleElement()
        .extracting(row -> row.getField("id"))
        .isEqualTo("7");
    assertThat(catalog.table("a").spec().fields()).hasSize(1);
    assertThat(catalog.table("a").properties()).doesNotContainKey("waybill.placeholder");
    assertThat(copy.run().tables()).hasSize(1);

    catalog.backend.dropTable(TestCatalog.id(TableName.parse("a")), false);
    both(2).mode(Mode.CREATE).run();
    for (String table : List.of("a", "b")) {
      assertThat(catalog.values(table, "id")).containsExactly("2");
      assertThat(catalog.table(table).properties()).doesNotContainKey("waybill.placeholder");
    }
  }

  @Test
  void aPlaceholderThatGetsRowsIsNotTakenOver() throws IOException {
    leavePlaceholders();
    atCommit(
        1,
        (request, response, server) -> {
          Table table = catalog.table("a");
          Rows.append(table, Rows.of(table.schema(), 5L));
          server.run();
        });
    assertThat(refusal(load(9, Mode.CREATE).table("a")).code()).isEqualTo(ErrorCode.CONFLICT);
    assertThat(refusal(load(9, Mode.CREATE).table("a")).code()).isEqualTo(ErrorCode.TABLE_EXISTS);
    assertThat(catalog.values("a", "id")).containsExactly("5");
  }

  /** Has another writer act just before the look at table t that has this number. */
  private void beforeLook(int number, Consumer<Table> other) {
    AtomicInteger looks = new AtomicInteger();
    catalog.meddler =
        (request, response, server) -> {
          if (request.getMethod().equals("GET")
              && request.getRequestURI().endsWith("/tables/t")
              && looks.incrementAndGet() == number) {
            other.accept(catalog.table("t"));
          }
          server.run();
        };
  }

  @Test
  void aColumnThatIsReplacedAtTheLastLookStopsTheCommit() {
    load(1, Mode.CREATE).run();
    // The first look plans, the second loads the table for the commit, and the third drafts it.
    beforeLook(
        3,
        table ->
            table
                .updateSchema()
                .deleteColumn("id")
                .addColumn("id", Types.IntegerType.get())
                .commit());
    assertThat(refusal(load(2, Mode.APPEND))).hasMessageContaining("changed its columns");
  }

  @Test
  void aTableThatIsReplacedByAQueryOfItselfLosesNoRowOfAnotherWriter() {
    load(1, Mode.CREATE).run();
    beforeLook(2, table -> Rows.append(table, Rows.of(table.schema(), 2)));
    Load rewrite = Load.query("FROM t").to(catalog.location()).table("t").mode(Mode.REPLACE);
    assertThat(refusal(rewrite).code()).isEqualTo(ErrorCode.CONFLICT);
    assertThat(catalog.values("t", "id")).containsExactly("1", "2");
  }

  @Test
  void withoutTransactionsAFailureNamesTheTablesThatWereCommitted() throws IOException {
    catalog.hasTransactions = false;
    both(1).run();
    atCommit(2, (request, response, server) -> TestCatalog.answer(response, 403, "not today"));

    LoadException partial = refusal(both(2));

    assertThat(partial.code()).isEqualTo(ErrorCode.COMMIT_UNKNOWN);
    String taken = catalog.values("a", "id").size() == 2 ? "a" : "b";
    assertThat(partial).hasMessageContaining("after it had taken " + taken);
    assertThat(catalog.values(taken, "id")).containsExactly("1", "2");
    assertThat(catalog.values(taken.equals("a") ? "b" : "a", "id")).containsExactly("1");
  }

  @Test
  void aTokenOrAClientSecretOpensTheCatalogAndShowsNowhere() {
    catalog.meddler =
        (request, response, server) -> {
          if (request.getRequestURI().endsWith("/oauth/tokens")) {
            boolean right =
                "me".equals(request.getParameter("client_id"))
                    && "s3cr3t+x".equals(request.getParameter("client_secret"));
            response.setStatus(right ? 200 : 401);
            response
                .getWriter()
                .write(
                    right
                        ? "{\"access_token\":\"t0ken\",\"token_type\":\"bearer\"}"
                        : "{\"error\":\"invalid_client\",\"error_description\":\"not %s\"}"
                            .formatted(request.getParameter("client_secret")));
          } else if ("Bearer t0ken".equals(request.getHeader("Authorization"))) {
            server.run();
          } else {
            TestCatalog.answer(response, 401, "refused " + request.getHeader("Authorization"));
          }
        };
    for (String right : List.of("?token=t0ken", "?client_id=me&client_secret=s3cr3t+x")) {
      assertThat(load(1, Mode.APPEND).to(catalog.location() + right).run().target())
          .doesNotContain("t0ken", "s3cr3t");
    }
    assertThat(catalog.table("t").currentSnapshot().summary().toString()).doesNotContain("s3cr3t");
    for (String wrong : List.of("", "?token=wr0ng", "?client_id=me&client_secret=wr0ng")) {
      LoadException refusal = refusal(load(1, Mode.APPEND).to(catalog.location() + wrong));
      assertThat(refusal.code()).isEqualTo(ErrorCode.ACCESS_DENIED);
      assertThat(refusal).hasMessageNotContaining("wr0ng").hasNoCause();
    }
    assertThat(refusal(load(1, Mode.APPEND).to(catalog.location() + "?wr0ng")))
        .hasMessageNotContaining("wr0ng");
  }

  @Test
  void secretsComeFromTheEnvironmentUnlessTheUrlHasOthers() {
    Map<String, String> environment =
        Map.of("ICEBERG_TOKEN", "t0ken\n", "ICEBERG_CLIENT_SECRET", "s3cr3t");
    IcebergAddress plain = new IcebergAddress(Location.of(catalog.location()), environment);
    assertThat(plain.catalogProperties()).containsEntry("token", "t0ken");
    assertThat(plain.redact("refused t0ken and s3cr3t")).isEqualTo("refused *** and ***");
    assertThat(
            new IcebergAddress(Location.of(catalog.location() + "?client_id=me"), environment)
                .catalogProperties())
        .containsEntry("credential", "me:s3cr3t")
        .doesNotContainKey("token");
  }
}
