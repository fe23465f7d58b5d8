package dev.waybill.jdbc;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Location;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.Waybill;
import dev.waybill.api.connector.Connector;
import dev.waybill.api.connector.RowReader;
import dev.waybill.api.connector.TargetRequest;
import dev.waybill.api.target.Target;
import dev.waybill.testkit.TargetTestBase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What all JDBC databases must do for loads that run again. */
public abstract class JdbcRepeatingSuite extends TargetTestBase {
  @Override
  protected abstract TestDatabase target();

  /** A type of text whose comparisons ignore letter case. */
  protected abstract String caselessText();

  @Test
  void aKeyMayBeLongText() throws IOException {
    load("id,note\na,x\n", Mode.MERGE).key("id").run();
    load("id,note\na,y\n", Mode.MERGE).key("id").run();
    assertThat(values("note")).containsExactly("y");
  }

  @ParameterizedTest
  @EnumSource(
      value = Mode.class,
      names = {"APPEND", "MERGE", "REPLACE"})
  void parentsAreLoadedBeforeTheirLargerChildren(Mode mode) throws IOException {
    target().execute("CREATE TABLE parent (id INTEGER PRIMARY KEY)");
    target()
        .execute(
            "CREATE TABLE t (id INTEGER PRIMARY KEY, up INTEGER, FOREIGN KEY (up) REFERENCES parent (id) ON DELETE CASCADE)");
    target().execute("INSERT INTO parent VALUES (0)");
    target().execute("INSERT INTO t VALUES (0, 0)");
    Path files = Files.createDirectory(folder.resolve("files"));
    Files.writeString(files.resolve("parent.csv"), "id\n1\n");
    Files.writeString(files.resolve("t.csv"), "id,up\n1,1\n2,1\n");

    Load.from(files).to(target().location()).table("{file}").mode(mode).run();

    assertThat(values("id")).hasSize(mode == Mode.REPLACE ? 2 : 3).endsWith("1", "2");
  }

  @Test
  void newAndExistingTablesShareALoadIdOrNoneOfThemChanges() throws IOException {
    load("id\n1\n", Mode.CREATE).run();
    Path files = Files.createDirectory(folder.resolve("files"));
    Files.writeString(files.resolve("other.csv"), "id\n1\n2\n3\n");
    Files.writeString(files.resolve("t.csv"), "id\n9\n");
    Supplier<Load> both =
        () ->
            Load.from(files)
                .to(target().location())
                .table("{file}")
                .mode(Mode.APPEND)
                .loadId("night");

    refusal(both.get().check("id < 9"));
    assertThat(target().tables()).containsExactly("t");
    both.get().run();

    assertThat(both.get().run().status()).isEqualTo(Waybill.Status.ALREADY_LOADED);
    assertThat(target().tables()).containsExactlyInAnyOrder("other", "t");
    assertThat(target().query("SELECT id FROM other")).hasSize(3);
    assertThat(values("id")).containsExactly("1", "9");
  }

  @Test
  void severalTablesEvolveTogetherAndAFailureTakesTheirNewColumnsBack() throws IOException {
    target().execute("CREATE TABLE parent (id INTEGER PRIMARY KEY)");
    target().execute("CREATE TABLE t (id INTEGER PRIMARY KEY REFERENCES parent (id))");
    Path files = Files.createDirectory(folder.resolve("files"));
    Files.writeString(files.resolve("parent.csv"), "id,note\n1,up\n");
    Supplier<Load> both =
        () -> Load.from(files).to(target().location()).table("{file}").mode(Mode.REPLACE);

    Files.writeString(files.resolve("t.csv"), "id,note\n2,orphan\n");
    assertThat(refusal(both.get().evolve()).code()).isEqualTo(ErrorCode.CONSTRAINT_VIOLATED);
    for (String table : List.of("parent", "t")) {
      assertThatThrownBy(() -> target().query("SELECT note FROM " + table))
          .hasCauseInstanceOf(SQLException.class);
    }
    Files.writeString(files.resolve("t.csv"), "id,note\n1,down\n");
    both.get().evolve().run();

    assertThat(target().query("SELECT note FROM parent")).containsExactly("up");
    assertThat(values("note")).containsExactly("down");
  }

  @Test
  void aTableThatAMergeCreatesHasAnIndexOnItsKey() throws IOException, SQLException {
    load("id,bay,note\n1,a,x\n", Mode.MERGE).key("bay", "id").run();

    try (Connection connection = target().connect()) {
      DatabaseMetaData metadata = connection.getMetaData();
      String table = metadata.storesUpperCaseIdentifiers() ? "T" : "t";
      assertThat(
              RowReader.readAll(
                  metadata.getIndexInfo(connection.getCatalog(), null, table, false, false),
                  row -> row.getString("COLUMN_NAME")))
          .filteredOn(Objects::nonNull)
          .usingElementComparator(String.CASE_INSENSITIVE_ORDER)
          .containsExactly("bay", "id");
    }
  }

  @Test
  void textsThatACollationTakesForEqualAreWrittenAndAreOneKey() throws IOException {
    target().execute("CREATE TABLE t (id %1$s PRIMARY KEY, note %1$s)".formatted(caselessText()));
    load("id,note\na,x\nb,y\n", Mode.MERGE).run();

    assertThat(load("id,note\nA,x\nb,Y\n", Mode.MERGE).run().tables().get(0).merged())
        .isEqualTo(new MergeCounts(0, 2, 0));
    assertThat(refusal(load("id,note\na,p\nA,q\n", Mode.MERGE)).code())
        .isEqualTo(ErrorCode.DUPLICATE_KEY);

    assertThat(target().query("SELECT id FROM t ORDER BY note")).containsExactly("A", "b");
    assertThat(values("note")).containsExactly("x", "Y");
  }

  @Test
  void aRunningLoadsClaimKeepsOthersFromItsSplitsAndEndsWithIt() throws IOException {
    Path inbox = Files.createDirectory(folder.resolve("inbox"));
    Files.writeString(inbox.resolve("1.csv"), "id\n1\n");
    Supplier<Load> load =
        () -> Load.from(inbox).to(target().location()).table("t").mode(Mode.APPEND);
    refusal(load.get().resume().check("id < 0"));
    Location location = Location.of(target().location());

    try (Target running =
        requireNonNull(Connector.find(location))
            .openTarget(TargetRequest.of(location, Mode.APPEND), Contexts.plain())) {
      running.claim(new TableName(null, "t"));
      assertThat(refusal(load.get().resume()).code()).isEqualTo(ErrorCode.TARGET_LOCKED);
      load.get().run();
      assertThat(target().leftovers()).hasSize(2);
    }

    load.get().run();
    assertThat(target().leftovers()).isEmpty();
  }
}
