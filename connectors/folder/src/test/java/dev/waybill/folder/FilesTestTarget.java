package dev.waybill.folder;

import static dev.waybill.sql.DuckDbSql.identifier;
import static dev.waybill.sql.DuckDbSql.literal;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.waybill.api.TableName;
import dev.waybill.api.run.ScratchSpace;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.testkit.Judge;
import dev.waybill.testkit.TestTarget;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A file, or a folder of Parquet files, read through plain JDBC. */
final class FilesTestTarget implements TestTarget {
  private final Path folder;
  private final String name;

  /**
   * @param name a file's name, or a folder's with a slash, in the otherwise empty {@code folder}
   */
  FilesTestTarget(Path folder, String name) {
    this.folder = folder;
    this.name = name;
  }

  @Override
  public String location() {
    return folder + "/" + name;
  }

  @Override
  public void execute(String sql) {
    query(sql);
  }

  @Override
  public List<String> tables() {
    if (!name.endsWith("/")) {
      return names(folder).stream().map(file -> file.equals(name) ? "t" : file).toList();
    }
    Path root = folder.resolve(name);
    List<String> tables = Files.exists(root) ? names(root) : List.of();
    return tables.isEmpty() ? names(folder) : tables;
  }

  /** Without a table's history. */
  static List<String> names(Path folder) {
    try (Stream<Path> children = Files.list(folder)) {
      return children
          .map(child -> child.getFileName().toString())
          .filter(name -> !name.equals("_waybill_history"))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public boolean refuses(DataType type, String value) {
    boolean parquet = name.endsWith("/") || name.endsWith(".parquet");
    return parquet
        && (type.kind() == TypeKind.HUGEINT || type.kind() == TypeKind.UHUGEINT)
        && value.replace("-", "").length() > DataType.MAX_DECIMAL_PRECISION;
  }

  @Override
  public List<@Nullable String> values(TableName table, String column, DataType type) {
    if (name.contains(".jsonl")) {
      return members(column, type).stream().map(text -> asDuckDbReads(text, type)).toList();
    }
    if (name.contains(".csv")) {
      return query(
              "SELECT %s FROM read_csv(%s, header = true, all_varchar = true, delim = ',', quote = '\"', escape = '\"', allow_quoted_nulls = false) ORDER BY id::INTEGER"
                  .formatted(identifier(column), literal(location())))
          .stream()
          .map(text -> asDuckDbReads(text, type))
          .toList();
    }
    String files = location();
    if (name.endsWith("/")) {
      String found =
          tables().stream()
              .filter(each -> URLDecoder.decode(each, UTF_8).equals(table.name()))
              .findFirst()
              .orElseThrow();
      files += found + "/**/*.parquet";
    }
    return query(
        "SELECT %s%s::VARCHAR FROM read_parquet(%s, union_by_name = true) ORDER BY id"
            .formatted(identifier(column), type.kind().isNested() ? "::JSON" : "", literal(files)));
  }

  private static @Nullable String asDuckDbReads(@Nullable String text, DataType type) {
    return text != null && type.kind() == TypeKind.BLOB
        ? text.substring(2).replaceAll("..", "\\\\x$0")
        : text;
  }

  private List<@Nullable String> members(String column, DataType type) {
    ObjectMapper mapper =
        new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
    List<@Nullable String> values = new ArrayList<>();
    try {
      List<JsonNode> rows = new ArrayList<>();
      for (String line : Files.readAllLines(Path.of(location()))) {
        rows.add(mapper.readTree(line));
      }
      rows.sort(Comparator.comparingLong(row -> row.path("id").asLong()));
      for (JsonNode row : rows) {
        JsonNode value = row.get(column);
        if (value == null || (value.isNull() && type.kind() != TypeKind.JSON)) {
          values.add(null);
        } else if (value.isNumber() && !type.kind().isFloatingPoint()) {
          values.add(value.decimalValue().toPlainString());
        } else {
          values.add(value.isTextual() ? value.textValue() : value.toString());
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return values;
  }

  /** The first column of a query's result. */
  static List<@Nullable String> query(String sql) {
    return Judge.query(sql);
  }

  @Override
  public boolean isOneFile() {
    return !name.endsWith("/");
  }

  @Override
  public List<String> leftovers() {
    return names(folder.resolve(name)).stream().filter(each -> each.startsWith("_")).toList();
  }

  @Override
  public void drop(String table) {
    ScratchSpace.deleteQuietly(folder.resolve(name).resolve(table));
  }

  @Override
  public void renameColumn(String table, String from, String to) {
    Path files = folder.resolve(name).resolve(table);
    String file = literal(files.resolve(names(files).get(0)).toString());
    execute(
        "COPY (SELECT * RENAME (%s AS %s) FROM %3$s) TO %3$s (USE_TMP_FILE true)"
            .formatted(from, to, file));
  }
}
