package dev.waybill.benchmarks.harness;

import io.trino.tpch.LineItem;
import io.trino.tpch.LineItemGenerator;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;

/** The tables in each format, generated once and then kept. */
public final class Inputs {
  /** The table as a user would declare it, in DuckDB or PostgreSQL. */
  static final String CREATE_TABLE =
      """
      CREATE TABLE lineitem (l_orderkey bigint, l_partkey bigint, l_suppkey bigint,
        l_linenumber integer, l_quantity numeric(15,2), l_extendedprice numeric(15,2),
        l_discount numeric(15,2), l_tax numeric(15,2), l_returnflag text, l_linestatus text,
        l_shipdate date, l_commitdate date, l_receiptdate date, l_shipinstruct text,
        l_shipmode text, l_comment text)\
      """;

  /** Finds the last row of {@link #wideningCsv}, if it has arrived unchanged. */
  public static final String WIDENING_ROW = "l_partkey = 'P-1' AND l_tax = 0.12345";

  private static final String HEADER =
      "l_orderkey,l_partkey,l_suppkey,l_linenumber,l_quantity,l_extendedprice,l_discount,l_tax,"
          + "l_returnflag,l_linestatus,l_shipdate,l_commitdate,l_receiptdate,l_shipinstruct,"
          + "l_shipmode,l_comment\n";

  public interface Generator {
    Checksum write(Path file) throws Exception;
  }

  private static final MathContext SCALE_DIGITS = new MathContext(7);

  private final Path folder;
  private final double scale;

  Inputs(Path data, BigDecimal scale) {
    this.folder = data.resolve("scale-" + scale.stripTrailingZeros().toPlainString());
    this.scale = scale.doubleValue();
  }

  /** The same tables with more rows, or fewer. */
  public Inputs times(double factor) {
    return new Inputs(folder.resolveSibling(""), new BigDecimal(scale * factor, SCALE_DIGITS));
  }

  public Input csv(Shape shape) throws Exception {
    return shape == Shape.LINEITEM ? csv() : derived(shape, ".csv", "FROM %s");
  }

  public Input parquet(Shape shape) throws Exception {
    return shape == Shape.LINEITEM ? parquet() : generated(shape);
  }

  private Input generated(Shape shape) throws Exception {
    return cached(
        shape,
        ".parquet",
        file -> export(shape, "INSERT INTO lineitem " + shape.rows(scale), file, "parquet"));
  }

  /**
   * A query's rows, in the format that the name's ending says.
   *
   * @param rows has {@code %s} for the shape's Parquet file
   */
  public Input derived(Shape shape, String ending, String rows) throws Exception {
    return cached(
        shape,
        ending,
        file -> {
          String query = rows.replace("%s", parquet(shape).literal());
          DuckDbFile.IN_MEMORY.execute(
              "SET TimeZone = 'UTC'; COPY (%s) TO %s".formatted(query, Input.literal(file)));
          return checksum(shape, query);
        });
  }

  public static Checksum checksum(Shape shape, String rows) throws SQLException {
    return Checksum.parse(DuckDbFile.IN_MEMORY.value(shape.checksumQueryOver(rows)));
  }

  /** A file or folder that is made once for a shape at this scale. */
  public Input cached(Shape shape, String ending, Generator generator) throws Exception {
    Input made = cached(shape.name().toLowerCase(Locale.ROOT) + ending, generator);
    return new Input(made.file(), made.checksum(), shape);
  }

  /** A folder in which the CSV file's rows are shared evenly among some files. */
  public Input csvFiles(Shape shape, int files) throws Exception {
    return cached(
        shape,
        "-files",
        folder -> {
          Input csv = csv(shape);
          Files.createDirectory(folder);
          try (BufferedReader in = Files.newBufferedReader(csv.file())) {
            String header = nextRecord(in);
            long rows = csv.checksum().rows();
            for (int file = 0; file < files; file++) {
              try (Writer out = Files.newBufferedWriter(folder.resolve(file + ".csv"))) {
                out.write(header);
                for (long row = rows * file / files; row < rows * (file + 1) / files; row++) {
                  out.write(nextRecord(in));
                }
              }
            }
          }
          return csv.checksum();
        });
  }

  /** A record ends at the first line break outside quotes. */
  private static String nextRecord(BufferedReader in) throws IOException {
    String record = "";
    do {
      record += in.readLine() + "\n";
    } while (record.chars().filter(character -> character == '"').count() % 2 == 1);
    return record;
  }

  public Input csv() throws Exception {
    return cached("lineitem.csv", file -> writeCsv(file, Long.MAX_VALUE));
  }

  public Input tenRowCsv() throws Exception {
    return cached("ten-rows.csv", file -> writeCsv(file, 10));
  }

  public Input parquet() throws Exception {
    return cached("lineitem.parquet", file -> convert(file, "parquet"));
  }

  public Input jsonLines() throws Exception {
    return cached("lineitem.jsonl", file -> convert(file, "json"));
  }

  /** The CSV and one more row, which has text among integers and more decimal places. */
  public Input wideningCsv() throws Exception {
    return cached(
        "widening.csv",
        file -> {
          Input clean = csv();
          LineItem item = new LineItemGenerator(scale, 1, 1).iterator().next();
          Files.copy(clean.file(), file);
          Files.writeString(file, line(item, "P-1", "0.12345"), StandardOpenOption.APPEND);
          return clean.checksum().plus(item);
        });
  }

  /** The checksum is written last, and so marks a file as complete. */
  private Input cached(String name, Generator generator) throws Exception {
    Path file = Files.createDirectories(folder).resolve(name);
    Path checksum = folder.resolve(name + ".checksum");
    if (!Files.exists(file) || !Files.exists(checksum)) {
      Files.deleteIfExists(checksum);
      Folders.remove(file);
      Files.writeString(checksum, generator.write(file).text());
      // Else the first load's commit would wait for this file to reach the disk.
      Measurement.of(List.of("sync"));
    }
    return new Input(file, Checksum.parse(Files.readString(checksum)));
  }

  private Checksum writeCsv(Path file, long mostRows) throws IOException {
    Checksum checksum = Checksum.EMPTY;
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write(HEADER);
      for (LineItem item : new LineItemGenerator(scale, 1, 1)) {
        if (checksum.rows() == mostRows) {
          break;
        }
        out.write(line(item, Long.toString(item.getPartKey()), hundredths(item.getTaxPercent())));
        checksum = checksum.plus(item);
      }
    }
    return checksum;
  }

  private static String line(LineItem item, String partKey, String tax) {
    return String.join(
        ",",
        Long.toString(item.getOrderKey()),
        partKey,
        Long.toString(item.getSupplierKey()),
        Integer.toString(item.getLineNumber()),
        hundredths(item.getQuantity() * 100),
        hundredths(item.getExtendedPriceInCents()),
        hundredths(item.getDiscountPercent()),
        tax,
        item.getReturnFlag(),
        item.getStatus(),
        LocalDate.ofEpochDay(item.getShipDate()).toString(),
        LocalDate.ofEpochDay(item.getCommitDate()).toString(),
        LocalDate.ofEpochDay(item.getReceiptDate()).toString(),
        item.getShipInstructions(),
        item.getShipMode(),
        '"' + item.getComment() + "\"\n");
  }

  private static String hundredths(long value) {
    return BigDecimal.valueOf(value, 2).toPlainString();
  }

  private Checksum convert(Path file, String format) throws Exception {
    Input csv = csv();
    export(Shape.LINEITEM, "COPY lineitem FROM " + csv.literal() + " (HEADER)", file, format);
    return csv.checksum();
  }

  /** Fills a table in DuckDB, writes it to a file, and returns its checksum. */
  private Checksum export(Shape shape, String fill, Path file, String format) throws Exception {
    DuckDbFile conversion = new DuckDbFile(folder.resolve("conversion.duckdb"));
    conversion.delete();
    conversion.timeJdbc(
        "SET TimeZone = 'UTC'; %s; %s; COPY lineitem TO %s (FORMAT %s)"
            .formatted(shape.createTable, fill, Input.literal(file), format));
    Checksum checksum = Checksum.parse(conversion.value(shape.checksumQuery()));
    conversion.delete();
    return checksum;
  }

  @Override
  public String toString() {
    return folder.toString();
  }
}
