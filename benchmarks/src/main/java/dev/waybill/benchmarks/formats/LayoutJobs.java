package dev.waybill.benchmarks.formats;

import static java.util.stream.Collectors.joining;

import dev.waybill.benchmarks.harness.Bench;
import dev.waybill.benchmarks.harness.Checksum;
import dev.waybill.benchmarks.harness.Input;
import dev.waybill.benchmarks.harness.Inputs;
import dev.waybill.benchmarks.harness.Job;
import dev.waybill.benchmarks.harness.Shape;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import org.apache.poi.hssf.usermodel.HSSFCell;
import org.apache.poi.hssf.usermodel.HSSFCellStyle;
import org.apache.poi.hssf.usermodel.HSSFRow;
import org.apache.poi.hssf.usermodel.HSSFSheet;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;

/**
 * Old workbooks against their library. Fixed widths, wrapped records and flattening use none of
 * their own, and stand against the same rows in their plain form.
 */
public record LayoutJobs(Bench bench) {
  private static final Job.Mark MARK = new Job.Mark.Ratio(1.5);
  private static final int MOST_SHEET_ROWS = 65_535;
  private static final List<Integer> WIDTHS =
      List.of(11, 10, 10, 13, 11, 16, 11, 6, 13, 13, 11, 13, 14, 18, 11, 44);

  public List<Job> jobs() {
    List<Job> jobs =
        new ArrayList<>(jobs("Formats, small: ", bench.inputs().times(0.01), MOST_SHEET_ROWS / 20));
    jobs.addAll(jobs("Formats, large: ", bench.inputs(), MOST_SHEET_ROWS));
    return jobs;
  }

  private List<Job> jobs(String size, Inputs inputs, int sheetRows) {
    Input.Maker workbook = () -> workbook(inputs, sheetRows);
    Input.Maker nested =
        () ->
            inputs.cached(
                Shape.LINEITEM,
                "-nested.jsonl",
                file -> rewrite(inputs.jsonLines(), file, "", line -> nest(line) + "\n", ""));
    String widths = WIDTHS.stream().map(String::valueOf).collect(joining(","));
    return List.of(
        Job.against(
            size + "xls to Parquet",
            bench.onParquet(workbook, bench.loadFiles()),
            "POI's records, discarded",
            () -> bench.library(XlsAlone.class, workbook.make().file().toString()),
            MARK),
        Job.against(
            size + "fixed-width text to Parquet",
            bench.onParquet(() -> fixed(inputs), bench.loadFiles("--widths", widths)),
            "Waybill, from CSV",
            bench.onParquet(inputs::csv, bench.loadFiles()),
            MARK),
        Job.against(
            size + "wrapped JSON to Parquet",
            bench.onParquet(() -> wrapped(inputs), bench.loadFiles()),
            "Waybill, from JSON Lines",
            bench.onParquet(inputs::jsonLines, bench.loadFiles()),
            MARK),
        Job.against(
            size + "flattened JSON Lines to Parquet",
            bench.onParquet(nested, bench.loadFiles("--flatten")),
            "Waybill, from flat JSON Lines",
            bench.onParquet(inputs::jsonLines, bench.loadFiles()),
            MARK));
  }

  /** Puts {@code l_tax} as {@code tax} into an object {@code l}, so that flattening undoes it. */
  private static String nest(String line) {
    return "{\"l\":" + line.replace("\"l_", "\"") + "}";
  }

  private static Input wrapped(Inputs inputs) throws Exception {
    return inputs.cached(
        Shape.LINEITEM,
        "-wrapped.json",
        file -> {
          AtomicBoolean first = new AtomicBoolean(true);
          return rewrite(
              inputs.jsonLines(),
              file,
              "{\"status\":\"ok\",\"data\":[",
              line -> first.getAndSet(false) ? line : ",\n" + line,
              "]}");
        });
  }

  private static Input fixed(Inputs inputs) throws Exception {
    return inputs.cached(
        Shape.LINEITEM, "-fixed.txt", file -> rewrite(inputs.csv(), file, "", LayoutJobs::pad, ""));
  }

  private static String pad(String line) {
    String[] values = line.split(",", WIDTHS.size());
    StringBuilder padded = new StringBuilder();
    for (int i = 0; i < values.length; i++) {
      // The comments are in quotes, and start and end with spaces that the checksum counts.
      String value = values[i].replace("\"", "").replaceAll("^ | $", "_");
      padded.append(value).append(" ".repeat(WIDTHS.get(i) - value.length()));
    }
    return padded + "\n";
  }

  private static Checksum rewrite(
      Input from, Path to, String start, UnaryOperator<String> change, String end)
      throws IOException {
    try (BufferedReader in = Files.newBufferedReader(from.file());
        BufferedWriter out = Files.newBufferedWriter(to)) {
      out.write(start);
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        out.write(change.apply(line));
      }
      out.write(end);
    }
    return from.checksum();
  }

  private static Input workbook(Inputs inputs, int rows) throws Exception {
    return inputs.cached(
        Shape.LINEITEM,
        ".xls",
        file -> {
          String query = "FROM %s LIMIT %s".formatted(inputs.parquet().literal(), rows);
          try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
              Statement statement = duckDb.createStatement();
              ResultSet result = statement.executeQuery(query);
              HSSFWorkbook workbook = new HSSFWorkbook()) {
            fill(workbook, result);
            workbook.write(file.toFile());
          }
          return Inputs.checksum(Shape.LINEITEM, query);
        });
  }

  private static void fill(HSSFWorkbook workbook, ResultSet result) throws SQLException {
    HSSFCellStyle dates = workbook.createCellStyle();
    dates.setDataFormat(workbook.createDataFormat().getFormat("yyyy-mm-dd"));
    HSSFSheet sheet = workbook.createSheet();
    HSSFRow header = sheet.createRow(0);
    int columns = result.getMetaData().getColumnCount();
    for (int i = 0; i < columns; i++) {
      header.createCell(i).setCellValue(result.getMetaData().getColumnName(i + 1));
    }
    for (int number = 1; result.next(); number++) {
      HSSFRow row = sheet.createRow(number);
      for (int i = 0; i < columns; i++) {
        Object value = result.getObject(i + 1);
        HSSFCell cell = row.createCell(i);
        if (value instanceof Number amount) {
          cell.setCellValue(amount.doubleValue());
        } else if (value instanceof LocalDate day) {
          cell.setCellValue(day);
          cell.setCellStyle(dates);
        } else {
          cell.setCellValue(value.toString());
        }
      }
    }
  }
}
