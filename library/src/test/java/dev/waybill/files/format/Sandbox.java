package dev.waybill.files.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.waybill.Load;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.TableReport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;

/** A folder in which files are loaded into table {@code t}, and read back by DuckDB itself. */
public record Sandbox(Path folder) {
  public String file(String name, String text) {
    return file(name, text.getBytes(UTF_8));
  }

  public String file(String name, byte[] content) {
    try {
      return Files.write(folder.resolve(name), content).toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A load that appends to the table, or creates it. */
  public Load load(String... files) {
    return Load.from(files).to(folder.resolve("test.duckdb")).table("t").mode(Mode.APPEND).jobs(2);
  }

  public static TableReport run(Load load) {
    return load.run().tables().get(0);
  }

  /** The message of a load that must fail, without the folder's name. */
  public String refusal(Load load) {
    LoadException failure = catchThrowableOfType(LoadException.class, load::run);
    return Objects.requireNonNull(failure, "the load succeeded")
        .getMessage()
        .replace(folder + folder.getFileSystem().getSeparator(), "");
  }

  public Path rejectsFile() {
    return folder.resolve("rejects.out.jsonl");
  }

  /** The given columns of each rejected row. */
  public List<String> rejects(String columns) {
    return query("SELECT " + columns + " FROM read_json('" + rejectsFile() + "')");
  }

  /** Each column as its name, a space and its type. */
  public List<String> columns() {
    return query("SELECT column_name || ' ' || column_type FROM (DESCRIBE t)");
  }

  public List<String> rows() {
    return query("SELECT COLUMNS(*)::VARCHAR FROM t");
  }

  /** Runs a statement, and returns each row with bars between its values. */
  public List<String> query(String sql) {
    List<String> rows = new ArrayList<>();
    try (Connection connection =
            DriverManager.getConnection("jdbc:duckdb:" + folder.resolve("test.duckdb"));
        Statement statement = connection.createStatement()) {
      statement.execute("SET TimeZone = 'UTC'");
      if (statement.execute(sql)) {
        try (ResultSet result = statement.getResultSet()) {
          int width = result.getMetaData().getColumnCount();
          while (result.next()) {
            StringJoiner row = new StringJoiner("|");
            for (int column = 1; column <= width; column++) {
              row.add(Objects.requireNonNullElse(result.getString(column), "NULL"));
            }
            rows.add(row.toString());
          }
        }
      }
      return rows;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
