package dev.waybill.postgresql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import dev.waybill.api.TableReport;
import dev.waybill.testkit.PostgresServer.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The server's errors lead back to the file's line, and with rejects the other rows load. */
class RefusedRowsTest extends PostgresFixture {
  private static String csv(int rows, IntFunction<String> row) {
    return IntStream.range(0, rows).mapToObj(row).collect(joining("\n", "id,s\n", "\n"));
  }

  private Path rejects() {
    return folder.resolve("rejects.jsonl");
  }

  @Test
  void duplicateFarIntoTheFileIsPlaced() throws IOException {
    database.execute("create table t (id int primary key, s text)");
    assertFails(
        appendCsv(csv(120_000, i -> (i == 111_111 ? 7 : i) + "," + "x".repeat(100))),
        ErrorCode.VALUE_REFUSED,
        "in.csv line 111113:",
        "t_pkey",
        "(id)=(7)");
    assertThat(rows()).isEmpty();
  }

  @Test
  void nulCharacterIsPlacedInANewTable() throws IOException {
    Load load = appendCsv("id,s\n1,a\n2,x\0y\n");
    assertFails(load, ErrorCode.VALUE_REFUSED, "in.csv line 3, column \"s\"", "NUL character");
    assertThat(objects()).isEmpty();
    assertThat(report(load.rejects(rejects())).rowsRejected()).isEqualTo(1);
    assertThat(rows()).containsExactly("1|a");
  }

  @Test
  void nulEscapeInJsonIsPlaced() throws IOException {
    Path file = folder.resolve("in.jsonl");
    Files.writeString(file, "{\"id\":1}\n{\"id\":2,\"s\":\"x\\u0000y\"}\n");
    Load load = Load.from(file).to(database.url());
    assertFails(load, ErrorCode.VALUE_REFUSED, "in.jsonl line 2, column \"s\"", "NUL character");
    assertThat(objects()).isEmpty();
  }

  @Test
  void characterOutsideTheDatabasesEncodingIsPlaced() throws IOException {
    Database latin = server.newDatabase("encoding 'LATIN1'");
    assertFails(
        appendCsv("id,s\n1,é\n2,€\n").to(latin.url()),
        ErrorCode.VALUE_REFUSED,
        "line 3, column \"s\"",
        "LATIN1");
  }

  @Test
  void missingParentIsNamedByItsKey() throws IOException {
    database.execute(
        "create table parent (id int primary key); insert into parent values (1); create table t (id int references parent, s text)");
    assertFails(appendCsv("id,s\n1,a\n2,b\n"), ErrorCode.CONSTRAINT_VIOLATED, "(id)=(2)", "parent");
  }

  @ParameterizedTest
  @ValueSource(strings = {"varchar(3)", "\"char\""})
  void everyKindOfRefusalIsSetAside(String type) throws IOException {
    database.execute(
        """
        create table parent (id int primary key);
        insert into parent select i from generate_series(0, 2999) i where i %% 100 <> 3;
        create table t (id int primary key references parent check (id %% 100 <> 2), s %s not null);
        insert into t values (2999, 'z')"""
            .formatted(type));
    String content =
        csv(
            3000,
            i ->
                switch (i % 100) {
                  case 4 -> i + ",";
                  case 5 -> i + ",long";
                  case 7 -> (i - 1) + ",d";
                  default -> i + ",a";
                });
    TableReport report =
        report(
            appendCsv(content)
                .mode(Mode.REPLACE)
                .rejects(rejects())
                .maxRejects(1000)
                .check("count(*) = 2850"));
    assertThat(List.of(report.rowsLoaded(), report.rowsRejected())).containsExactly(2850L, 150L);
    assertThat(
            database.rows(
                "select count(*), max(s::text) from t where id % 100 not in (2, 3, 4, 5, 7)"))
        .containsExactly("2850|a");
    assertThat(Files.readAllLines(rejects()))
        .map(line -> Integer.parseInt(line.replaceFirst(".*?\"line\": ?(\\d+).*", "$1")) - 2)
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, 3000)
                .filter(i -> List.of(2, 3, 4, 5, 7).contains(i % 100))
                .boxed()
                .toList());
  }

  @Test
  void rowThatClashesOnlyWithARefusedOneLoads() throws IOException {
    database.execute(
        "create table parent (s text primary key); insert into parent values ('ok'); create table t (id int unique, s text references parent)");
    appendCsv("id,s\n1,orphan\n1,ok\n").rejects(rejects()).run();
    assertThat(rows()).containsExactly("1|ok");
  }

  @Test
  void manyBadRowsCostTheServerFewTries() throws IOException {
    database.execute("create table t (try serial, id int check (id % 10 > 0), s text)");
    appendCsv(csv(10_000, i -> i + ",a")).rejects(rejects()).maxRejects(1000).run();
    assertThat(database.rows("select count(*), max(try) < 40000 from t")).containsExactly("9000|t");
  }
}
