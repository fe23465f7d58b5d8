package dev.waybill.testkit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Comparison;
import dev.waybill.Load;
import dev.waybill.api.Ability;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.TableReport;
import dev.waybill.api.Waybill;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.sql.DuckDbSql;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What every target must do. A connector's test extends this and supplies a {@link TestTarget}. */
public abstract class TargetSuite extends TargetTestBase {
  private static final TableName TABLE = new TableName(null, "t");
  private static final String OLD_ROWS = "SELECT range::INTEGER AS id FROM range(1, 4)";

  /** Enough for several batches to be written before the last row is met. */
  private static final int MANY = 100_000;

  /** Whether rows can be added to a table that exists. If not, the suite tests the refusal. */
  protected boolean appends() {
    return true;
  }

  private void assertAppendIsRefused(Load load) {
    assertThat(refusal(load.mode(Mode.APPEND)).code()).isEqualTo(ErrorCode.TABLE_EXISTS);
  }

  protected final Load load(String query) {
    return route().query(query).to(target().location()).table("t").jobs(2);
  }

  protected final List<@Nullable String> ids() {
    return target().values(TABLE, "id", DataType.INTEGER);
  }

  @ParameterizedTest
  @MethodSource("dev.waybill.testkit.EdgeValues#all")
  void edgeValuesArriveUnchangedOrAreRefused(EdgeValues edges) throws SQLException {
    List<String> held =
        edges.values().stream().filter(value -> !target().refuses(edges.type(), value)).toList();
    for (String value : edges.values()) {
      if (!held.contains(value)) {
        assertThat(
                refusal(load("SELECT 1 AS id, %s AS v".formatted(edges.sql(value))))
                    .code()
                    .category())
            .as(value)
            .isEqualTo(ErrorCode.Category.DATA);
        assertThat(target().tables()).isEmpty();
      }
    }
    String rows =
        IntStream.range(0, held.size())
            .mapToObj(i -> ", (%s, %s)".formatted(i + 1, edges.sql(held.get(i))))
            .collect(joining());
    String query =
        "FROM (VALUES (0, NULL::%s)%s) AS edge(id, v)"
            .formatted(DuckDbSql.type(edges.type()), rows);

    load(query).run();
    if (appends()) {
      load("SELECT id + 100 AS id, v " + query).mode(Mode.APPEND).run();
    }

    List<@Nullable String> back = target().values(TABLE, "v", edges.type());
    assertThat(back).hasSize((appends() ? 2 : 1) * (held.size() + 1));
    try (Connection judge = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = judge.createStatement()) {
      statement.execute("SET TimeZone = 'UTC'");
      for (int row = 0; row < back.size(); row++) {
        int index = row % (held.size() + 1) - 1;
        if (index < 0) {
          assertThat(back.get(row)).isNull();
        } else {
          assertThat(canonical(statement, edges, requireNonNull(back.get(row), held.get(index))))
              .isEqualTo(canonical(statement, edges, held.get(index)));
        }
      }
    }
  }

  private static String canonical(Statement judge, EdgeValues edges, String value)
      throws SQLException {
    if (edges.type().kind() == TypeKind.JSON) {
      return value.replace(" ", "");
    }
    try (ResultSet result =
        judge.executeQuery("SELECT CAST(%s AS VARCHAR)".formatted(edges.sql(value)))) {
      assertThat(result.next()).isTrue();
      return result.getString(1);
    }
  }

  @Test
  void whatWasLoadedIsVerifiedByValue() {
    String columns =
        EdgeValues.all().stream()
            .filter(edges -> !target().refuses(edges.type(), edges.values().get(0)))
            .map(
                edges ->
                    ", %s AS %s"
                        .formatted(
                            edges.sql(edges.values().get(0)),
                            DuckDbSql.identifier("v" + EdgeValues.all().indexOf(edges))))
            .collect(joining());
    String query = "SELECT range::INTEGER AS id%s FROM range(3)".formatted(columns);

    load(query).verifyValues().run();

    assertThat(load(query).verify()).singleElement().matches(Comparison::equal);
    assertThat(load(query).select("* REPLACE (id + 1 AS id)").verify().get(0).differingColumns())
        .containsExactly("id");
  }

  @Test
  void typesWithoutALayoutKeepTheirValues() {
    load("SELECT 1 AS id, union_value(n := 9007199254740993)::UNION(n BIGINT, s VARCHAR) AS u, (7, 'x') AS p, {a: 1.25}::VARIANT AS w")
        .run();

    assertThat(
            Stream.of("u", "p", "w")
                .map(column -> target().values(TABLE, column, DataType.JSON).get(0)))
        .satisfiesExactly(
            u -> assertThat(u).contains("9007199254740993"),
            p -> assertThat(p).contains("7", "x"),
            w -> assertThat(w).contains("1.25"));
  }

  @Test
  void everyRowOfManyBatchesArrivesOnce() {
    TableReport report =
        load("SELECT range::INTEGER AS id FROM range(" + MANY + ")").run().tables().get(0);

    assertThat(report.rowsRead()).isEqualTo(MANY);
    assertThat(report.rowsLoaded()).isEqualTo(MANY);
    assertThat(ids()).isEqualTo(IntStream.range(0, MANY).mapToObj(Integer::toString).toList());
    assertThat(target().tables()).containsExactly("t");
  }

  @Test
  void createRefusesAnExistingTableAndNamesTheOtherModes() {
    load(OLD_ROWS).run();

    assertThat(refusal(load("SELECT 9 AS id")))
        .hasMessageContainingAll("--mode append", "--mode replace");
    assertThat(ids()).containsExactly("1", "2", "3");
  }

  @ParameterizedTest
  @EnumSource(
      value = Mode.class,
      names = {"APPEND", "REPLACE"})
  void appendAndReplaceCreateAMissingTableAndThenChangeIt(Mode mode) {
    assertThat(load(OLD_ROWS).mode(mode).run().tables().get(0).created()).isTrue();
    if (mode == Mode.APPEND && !appends()) {
      assertAppendIsRefused(load("SELECT 9 AS id"));
      assertThat(ids()).containsExactly("1", "2", "3");
      return;
    }
    assertThat(load("SELECT 9 AS id").mode(mode).run().rowsLoaded()).isEqualTo(1);

    assertThat(ids()).isEqualTo(mode == Mode.APPEND ? List.of("1", "2", "3", "9") : List.of("9"));
    assertThat(target().tables()).containsExactly("t");
  }

  @Test
  void aReplaceCountsTheRowsThatItRemovesAndSaysWhenNoneCame() {
    assertThat(load(OLD_ROWS).mode(Mode.REPLACE).run().tables().get(0).rowsRemoved()).isZero();

    TableReport smaller = load("SELECT 9 AS id").mode(Mode.REPLACE).run().tables().get(0);
    TableReport empty = load("SELECT 9 AS id WHERE false").mode(Mode.REPLACE).run().tables().get(0);

    assertThat(smaller.rowsRemoved()).isEqualTo(3);
    assertThat(smaller.notices()).noneMatch(notice -> notice.contains("no rows came"));
    assertThat(empty.rowsRemoved()).isEqualTo(1);
    assertThat(empty.notices()).anyMatch(notice -> notice.matches("no rows came, .* it had 1 row"));
  }

  @Test
  void namesStayText() {
    String odd = "it's \"odd\"; -- `x`]";
    load("SELECT 1 AS id, 'v' AS " + DuckDbSql.identifier(odd))
        .table(new TableName(null, odd).toString())
        .run();

    assertThat(target().values(new TableName(null, odd), odd, DataType.VARCHAR))
        .containsExactly("v");
  }

  @Test
  void aDryRunWritesNothing() {
    Waybill waybill = load(OLD_ROWS).dryRun().run();

    assertThat(waybill.status()).isEqualTo(Waybill.Status.DRY_RUN);
    assertThat(waybill.tables().get(0).columns())
        .extracting(ColumnMapping::name)
        .containsExactly("id");
    assertThat(target().tables()).isEmpty();
  }

  @Test
  void aCheckSeesOnlyTheNewRows() {
    load(OLD_ROWS).run();

    load("SELECT 9 AS id")
        .mode(appends() ? Mode.APPEND : Mode.REPLACE)
        .check("count(*) = 1 AND min(id) = 9")
        .check("id > 5")
        .run();

    assertThat(ids()).isEqualTo(appends() ? List.of("1", "2", "3", "9") : List.of("9"));
  }

  @Test
  void anAbilityThatIsMissingIsRefusedByItsOptionBeforeAnythingIsWritten() {
    Map<String, Ability> needs =
        Map.of(
            "--mode merge",
            Ability.MERGE,
            "--evolve",
            Ability.EVOLVE,
            "--resume",
            Ability.RESUME,
            "--cursor",
            Ability.HISTORY,
            "--new-files",
            Ability.HISTORY,
            "--load-id",
            Ability.HISTORY);
    Map<String, UnaryOperator<Load>> options =
        Map.of(
            "--mode merge",
            load -> load.mode(Mode.MERGE).key("id"),
            "--evolve",
            Load::evolve,
            "--resume",
            Load::resume,
            "--cursor",
            load -> load.cursor("id"),
            "--new-files",
            Load::newFiles,
            "--load-id",
            load -> load.loadId("x"));
    needs.forEach(
        (option, ability) -> {
          // A source that is missing shows that the refusal comes first.
          LoadException refusal =
              refusal(
                  options.get(option).apply(Load.from("no such file.csv").to(target().location())));
          if (can(ability)) {
            assertThat(refusal.code()).as(option).isEqualTo(ErrorCode.SOURCE_NOT_FOUND);
          } else {
            assertThat(refusal.code()).as(option).isEqualTo(ErrorCode.INVALID_OPTION);
            assertThat(refusal)
                .hasMessageStartingWith(option + " does not work with")
                .hasMessageContaining("; ");
          }
        });
    assertThat(target().tables()).isEmpty();
  }

  @Test
  void aCommitWhoseReplyIsLostIsFoundInTheHistory() {
    Load load = load(OLD_ROWS).to("lostreply://" + target().location());
    if (can(Ability.HISTORY)) {
      assertThat(load.run().status()).isEqualTo(Waybill.Status.COMMITTED);
    } else {
      assertThat(refusal(load).code()).isEqualTo(ErrorCode.COMMIT_UNKNOWN);
    }
    assertThat(ids()).containsExactly("1", "2", "3");
  }

  @Test
  void aCommitThatNeverArrivesIsNotTakenForDone() {
    load(OLD_ROWS).run();
    Load load =
        load("SELECT 9 AS id").mode(Mode.REPLACE).to("lostrequest://" + target().location());
    assertThat(refusal(load).code()).isEqualTo(ErrorCode.COMMIT_UNKNOWN);
    assertThat(ids()).containsExactly("1", "2", "3");
  }

  /** The steps at which a load can fail. */
  enum Failure {
    PLANNING(ErrorCode.INVALID_SQL),
    FIRST_ROW(ErrorCode.VALUE_REFUSED),
    LAST_ROW(ErrorCode.VALUE_REFUSED),
    CANCELLED(ErrorCode.CANCELLED),
    CHECK(ErrorCode.CHECK_FAILED);

    final ErrorCode code;

    Failure(ErrorCode code) {
      this.code = code;
    }
  }

  static Stream<Arguments> failuresInEachMode() {
    return Stream.of(Mode.CREATE, Mode.APPEND, Mode.REPLACE)
        .flatMap(
            mode -> Arrays.stream(Failure.values()).map(failure -> Arguments.of(mode, failure)));
  }

  @ParameterizedTest
  @MethodSource("failuresInEachMode")
  void aFailureAtAnyStepLeavesTheOldData(Mode mode, Failure failure) {
    if (mode != Mode.CREATE) {
      load(OLD_ROWS).run();
    }
    String failingAt =
        "SELECT (CASE WHEN range = %s THEN 'oops' ELSE range::VARCHAR END)::INTEGER AS id FROM range("
            + MANY
            + ")";
    Cancellation cancellation = new Cancellation();
    Load failing =
        switch (failure) {
          case PLANNING -> load(OLD_ROWS).select("missing");
          case FIRST_ROW -> load(failingAt.formatted(0));
          case LAST_ROW -> load(failingAt.formatted(MANY - 1));
          case CANCELLED ->
              load("SELECT (range % 9)::INTEGER AS id FROM range(100_000_000_000)")
                  .cancellation(cancellation)
                  .onProgress(progress -> cancellation.cancel());
          case CHECK -> load(failingAt.formatted(-1)).check("max(id) < 10");
        };

    LoadException refusal = refusal(failing.mode(mode));

    ErrorCode expected = mode == Mode.APPEND && !appends() ? ErrorCode.TABLE_EXISTS : failure.code;
    assertThat(refusal.code()).as(refusal.getMessage()).isEqualTo(expected);
    if (expected == ErrorCode.VALUE_REFUSED) {
      assertThat(refusal).hasMessageContaining("oops");
    }
    if (mode == Mode.CREATE) {
      assertThat(target().tables()).isEmpty();
    } else {
      assertThat(target().tables()).containsExactly("t");
      assertThat(ids()).containsExactly("1", "2", "3");
    }
  }
}
