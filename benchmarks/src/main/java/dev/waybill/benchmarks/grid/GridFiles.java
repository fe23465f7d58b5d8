package dev.waybill.benchmarks.grid;

import dev.waybill.benchmarks.harness.DuckDbFile;
import dev.waybill.benchmarks.harness.Input;
import dev.waybill.benchmarks.harness.Inputs;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.zip.GZIPOutputStream;

/** The inputs that only some jobs need, each made from the shape's rows. */
record GridFiles(Cell cell) {
  /** A million mixed rows. */
  static final double THIRD = 1.0 / 3;

  /** 200,000 mixed rows. */
  private static final double SHEET = 1.0 / 15;

  /** A hundred mixed rows in each of them. */
  private static final double SMALL_FILES_PART = 2.0 / 15;

  private static final int SMALL_FILES = 4000;

  /** Keys take room, so these rows are about as many bytes as all rows are in CSV. */
  private static final double RECORDS = 0.4;

  private static final String BAD = "id % 100 = 77";

  Input third() throws Exception {
    return cell.inputs(THIRD).csv(cell.shape());
  }

  Input gzipped() throws Exception {
    return cell.inputs()
        .cached(
            cell.shape(),
            ".csv.gz",
            file -> {
              Input csv = cell.csv();
              try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file), 1 << 16)) {
                Files.copy(csv.file(), out);
              }
              return csv.checksum();
            });
  }

  /** With doubles printed in full, whose decimal places only the whole file tells. */
  Input withLongFractions() throws Exception {
    return cell.inputs()
        .derived(
            cell.shape(),
            "-fractions.csv",
            "SELECT *, hash(id) % 1000003 / 7.0e3 AS ratio FROM %s");
  }

  /** A folder of CSV files. */
  Input smallFiles() throws Exception {
    int files = (int) Math.round(SMALL_FILES * cell.size().share);
    return cell.inputs(SMALL_FILES_PART).csvFiles(cell.shape(), files);
  }

  /** A CSV file whose {@code store} is no number in a hundredth of the rows. */
  Input withBadRows() throws Exception {
    Inputs inputs = cell.inputs(THIRD);
    Input file =
        inputs.derived(
            cell.shape(),
            "-bad.csv",
            "SELECT * REPLACE (CASE WHEN "
                + BAD
                + " THEN 'closed' ELSE store::VARCHAR END AS store) FROM %s");
    return file.expecting(
        Inputs.checksum(
            cell.shape(), "FROM " + inputs.parquet(cell.shape()).literal() + " WHERE NOT " + BAD));
  }

  /** JSON Lines, with most columns in an object, and a list of objects. */
  Input nested() throws Exception {
    return cell.inputs(RECORDS)
        .derived(
            cell.shape(),
            "-nested.jsonl",
            """
        SELECT id, created, amount, note,
          struct_pack(*COLUMNS(* EXCLUDE (id, created, amount, note))) AS detail,
          [{'line': n, 'code': 'c' || hash(id, n) % 5000} FOR n IN range(id % 4)] AS lines
        FROM %s""");
  }

  Input workbook() throws Exception {
    Inputs inputs = cell.inputs(SHEET);
    return inputs.cached(
        cell.shape(),
        ".xlsx",
        file -> {
          Input parquet = inputs.parquet(cell.shape());
          Workbook.write(parquet, file);
          return parquet.checksum();
        });
  }

  /** A tenth of the rows, from all over the table. */
  Input changes() throws Exception {
    return cell.inputs().derived(cell.shape(), "-changes.parquet", "FROM %s WHERE id % 10 = 0");
  }

  /** A DuckDB file that lacks half of the {@link #changes}, and has old values for the others. */
  Input beforeChanges() throws Exception {
    return cell.inputs()
        .cached(
            cell.shape(),
            "-before.duckdb",
            file -> {
              Input all = cell.parquet();
              new DuckDbFile(file)
                  .execute(
                      "CREATE TABLE lineitem AS SELECT * REPLACE (CASE WHEN id % 10 = 0 THEN 'old' ELSE note END AS note) FROM "
                          + all.literal()
                          + " WHERE id % 20 > 0");
              return all.checksum();
            });
  }
}
