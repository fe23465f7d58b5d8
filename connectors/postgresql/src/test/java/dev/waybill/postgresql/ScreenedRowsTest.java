package dev.waybill.postgresql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.Mode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * With rejects, staged rows that their table would refuse are set aside, and named by their lines.
 */
class ScreenedRowsTest extends PostgresFixture {
  private static final Pattern LINE = Pattern.compile("\"line\":(\\d+)");

  private Path rejects() {
    return folder.resolve("rejects.jsonl");
  }

  private Load load(Mode mode, String file, String content) throws IOException {
    return Load.from(Files.writeString(folder.resolve(file), content))
        .to(database.url())
        .table("t")
        .mode(mode)
        .jobs(2)
        .rejects(rejects());
  }

  private List<Integer> linesRejectedFor(String reason) throws IOException {
    return Files.readAllLines(rejects()).stream()
        .filter(row -> row.contains(reason))
        .flatMap(row -> LINE.matcher(row).results())
        .map(line -> Integer.valueOf(line.group(1)))
        .toList();
  }

  @ParameterizedTest
  @CsvSource({"MERGE, false", "MERGE, true", "APPEND, true"})
  void eachKindOfConstraintSetsItsRowAside(Mode mode, boolean resume) throws IOException {
    database.execute(
        """
        create table shop (code char(3) primary key); insert into shop values ('a');
        create table t (id int primary key, shop text references shop, qty int check (qty > 0)) partition by range (id);
        create table low partition of t for values from (0) to (10);
        create table high partition of t for values from (20) to (30) partition by hash (id);
        create table all_high partition of high for values with (modulus 1, remainder 0)""");
    Load load =
        load(mode, "in.csv", "id,shop,qty\n1,a,1\n2,a,-1\n15,a,1\n3,b,1\n4,,1\n25,a,1\n99,a,1\n");

    assertThat(report(resume ? load.resume() : load).rowsRejected()).isEqualTo(4);

    assertThat(rows()).containsExactly("1|a|1", "4|NULL|1", "25|a|1");
    assertThat(linesRejectedFor("t_qty_check")).containsExactly(3);
    assertThat(linesRejectedFor("fits no partition")).containsExactly(4, 8);
    assertThat(linesRejectedFor("t_shop_fkey")).containsExactly(5);
  }

  @Test
  void aUniqueValueStaysWithItsHolderUnlessTheMergeFreesIt() throws IOException {
    database.execute(
        """
        create table t (id int primary key, mail text);
        create unique index one_mail on t (lower(mail)) where mail <> 'none';
        insert into t values (1, 'a'), (2, 'b'), (3, 'c'), (4, 'none')""");

    load(
            Mode.MERGE,
            "in.csv",
            "id,mail\n5,A\n1,a\n6,b\n2,z\n7,c\n8,new\n9,NEW\n10,none\n11,\n12,\n")
        .run();

    assertThat(linesRejectedFor("a row of the table")).containsExactly(2, 6);
    assertThat(linesRejectedFor("an earlier row")).containsExactly(8);
    assertThat(rows())
        .containsExactly(
            "1|a", "2|z", "3|c", "4|none", "6|b", "8|new", "10|none", "11|NULL", "12|NULL");
  }

  @Test
  void aRowThatIsSetAsideFreesNoUniqueValue() throws IOException {
    database.execute(
        "create table t (id int primary key, mail text unique); insert into t values (1, 'a'), (2, 'b')");

    load(Mode.MERGE, "in.csv", "id,mail\n1,b\n3,a\n4,d\n").run();

    assertThat(linesRejectedFor("a row of the table")).containsExactly(2, 3);
    assertThat(rows()).containsExactly("1|a", "2|b", "4|d");
  }

  @Test
  void aValueThatAnEarlierCopyHasStagedIsTaken() throws IOException {
    database.execute("create table t (id int primary key, n int unique, pad text)");
    String rows =
        IntStream.range(0, 40_000)
            .mapToObj(i -> i + "," + (i == 39_000 ? 7 : i) + "," + "x".repeat(1000))
            .collect(joining("\n", "id,n,pad\n", "\n"));

    assertThat(report(load(Mode.MERGE, "in.csv", rows).memory(256 << 20)).merged().inserted())
        .isEqualTo(39_999);

    assertThat(linesRejectedFor("t_n_key")).containsExactly(39_002);
  }

  @Test
  void constraintsJudgeTheRowThatWouldBeStored() throws IOException {
    database.execute(
        """
        create table t (id int primary key, low int not null, high int, cap int default 9,
          constraint ordered check (low <= high), constraint capped check (high <= cap));
        insert into t select id, 5, 6 from generate_series(1, 4) id""");

    load(
            Mode.MERGE,
            "in.jsonl",
            """
            {"id": 1, "high": 8}
            {"id": 2, "high": 4}
            {"id": 3, "high": 10}
            {"id": 4, "low": null}
            {"id": 5, "high": 1}
            {"id": 6, "low": 1}
            """)
        .run();

    assertThat(linesRejectedFor("ordered")).containsExactly(2);
    assertThat(linesRejectedFor("capped")).containsExactly(3);
    assertThat(linesRejectedFor("NOT NULL")).containsExactly(4, 5);
    assertThat(rows()).containsExactly("1|5|8|9", "2|5|6|9", "3|5|6|9", "4|5|6|9", "6|1|NULL|9");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRowMayReferToOneOfTheSameLoad(boolean resume) throws IOException {
    database.execute(
        """
        create table parent (id int primary key);
        create table t (id int primary key, parent int references parent, boss int references t)""");
    Path in = Files.createDirectory(folder.resolve("in"));
    Files.writeString(in.resolve("parent.csv"), "id\n1\n");
    Files.writeString(in.resolve("t.csv"), "id,parent,boss\n1,1,2\n2,1,2\n");
    Load load =
        Load.from(in).to(database.url()).table("{file}").mode(Mode.MERGE).rejects(rejects());

    (resume ? load.resume() : load).run();

    assertThat(rows()).containsExactly("1|1|2", "2|1|2");
  }
}
