package dev.waybill.files.source;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.Cancellation;
import dev.waybill.api.Location;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.run.LoadScope;
import dev.waybill.api.run.Resources;
import dev.waybill.api.source.BatchScan;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.type.Column;
import dev.waybill.files.format.excel.TestWorkbook;
import dev.waybill.files.format.union.AbsentMarks;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.scan.ResumableScan;
import dev.waybill.sql.scan.ScanQuery;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Scans that tell which values their rows lack. */
class AbsentMarksTest extends FileLoads {
  private static final ReadRequest MARKING = ReadRequest.DEFAULT.withMarksAbsent(true);

  private Scan plan(ReadRequest request, LoadScope session) {
    return FileSource.open(
            List.of(Location.of(folder.toString())), FileOptions.DEFAULT, false, session.context())
        .tables()
        .get(0)
        .plan(request);
  }

  private static List<String> read(List<Scan> scans, LoadScope session) {
    List<String> rows = new ArrayList<>();
    for (Scan scan : scans) {
      try (Closer closer = new Closer()) {
        DuckDb duckDb = closer.add(DuckDb.of(session.context()).duplicate());
        String values =
            scan.columns().stream()
                .map(
                    column ->
                        "coalesce(%s::VARCHAR, '-')".formatted(DuckDbSql.identifier(column.name())))
                .collect(joining(", "));
        rows.addAll(
            duckDb.query(
                "SELECT concat_ws('|', %s) FROM (%s)"
                    .formatted(values, ScanQuery.openStrictly(scan, duckDb, closer)),
                row -> row.getString(1)));
      }
    }
    return rows;
  }

  /** Reads the folder whole, and split by split as {@code --resume} does. */
  private void assertMarked(String... rows) {
    try (LoadScope session = session()) {
      Scan scan = plan(MARKING, session);
      Scan plain = plan(ReadRequest.DEFAULT, session);
      assertThat(scan.columns()).isEqualTo(AbsentMarks.addTo(plain.columns()));
      assertThat(scan.decisions()).isEqualTo(plain.decisions());
      assertThat(read(List.of(scan), session)).containsExactlyInAnyOrder(rows);
      assertThat(read(ResumableScan.splitsOf(scan), session)).containsExactlyInAnyOrder(rows);
    }
  }

  @Test
  void aMissingKeyIsAbsentAndANullIsNot() throws IOException {
    write(
        "a.jsonl",
        """
        {"id": 1, "name": "ann", "at": {"x": 1, "y": 2}}
        {"name": null, "id": 2}
        {"at": {"x": 3}, "id": 3, "name": null}
        {}
        """);
    assertMarked("1|ann|{'x': 1, 'y': 2}|-", "2|-|-|001", "3|-|{'x': 3, 'y': NULL}|-", "-|-|-|111");
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "parquet", "xlsx", "jsonl"})
  void aFileLacksColumnsButNotThoseOfItsPath(String format) throws Exception {
    String whole = "day=1/a." + format;
    String partial = "day=2/b." + format;
    switch (format) {
      case "csv" -> {
        write(whole, "id,name,email\n1,ann,\n");
        write(partial, "email,id\nb@y,2\n");
      }
      case "parquet" -> {
        parquet(whole, "SELECT 1 AS id, 'ann' AS name, NULL::VARCHAR AS email");
        parquet(partial, "SELECT 'b@y' AS email, 2 AS id");
      }
      case "xlsx" -> {
        write(whole, TestWorkbook.sheet().row("id", "name", "email").row(1, "ann").bytes());
        write(partial, TestWorkbook.sheet().row("email", "id").row("b@y", 2).bytes());
      }
      default -> {
        write(whole, "{\"id\": 1, \"name\": \"ann\", \"email\": null}\n");
        write(partial, "{\"email\": \"b@y\", \"id\": 2}\n");
      }
    }
    assertMarked("1|ann|-|1|-", "2|-|b@y|2|0100");
  }

  @Test
  void aClustersTasksMarkAsTheWholeDoes() throws Exception {
    parquet("a.parquet", "SELECT 1 AS id, 'ann' AS name");
    parquet("b.parquet", "SELECT 2 AS id");
    try (LoadScope session = session()) {
      List<Scan> tasks =
          plan(MARKING, session).splitForTasks(2).splits().stream()
              .map(split -> split.open(session.context()))
              .toList();
      assertThat(read(tasks, session)).containsExactly("1|ann|-", "2|-|01");
    }
  }

  @Test
  void parquetThatIsReadByRowGroupsIsMarkedToo() throws Exception {
    parquet("a.parquet", "SELECT 1 AS id, 'ann' AS name");
    parquet("b.parquet", "SELECT 2 AS id");
    // Setting bad text aside takes the same way as a remote file.
    ReadRequest request =
        new ReadRequest(null, null, Map.of(), Map.of(), ReadRequest.Evidence.EVERYTHING)
            .withMarksAbsent(true);
    try (LoadScope session =
        new LoadScope(Resources.of(2, 256L << 20, targetFolder, null), true, new Cancellation())) {
      Scan scan = plan(request, session);
      assertThat(scan).isInstanceOf(BatchScan.class);
      assertThat(read(ResumableScan.splitsOf(scan), session)).containsExactly("1|ann|-", "2|-|01");
    }
  }

  @Test
  void filesWithTheSameColumnsHaveNoMarks() throws IOException {
    write("a.csv", "id,name\n1,ann\n");
    write("b.csv", "name,id\nbob,2\n");
    try (LoadScope session = session()) {
      assertThat(plan(MARKING, session).columns())
          .extracting(Column::name)
          .containsExactly("id", "name");
    }
  }
}
