package dev.waybill.files.write;

import static dev.waybill.sql.DuckDbSql.identifier;
import static dev.waybill.sql.DuckDbSql.literal;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.LoadException;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.files.commit.JsonText;
import dev.waybill.files.disk.Disk;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.convert.JsonSql;
import dev.waybill.sql.convert.TextSql;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One file of CSV, TSV or JSON Lines, in which each value is its canonical text. */
public final class TextFileWriter implements Serializable {
  private static final Pattern NAME =
      Pattern.compile("(?i)\\.(csv|tsv|jsonl|ndjson)(?:\\.(gz|zst))?\\z");

  /** What DuckDB reads back from inside JSON without rounding or respelling it. */
  private static final Set<TypeKind> PLAIN_IN_JSON =
      EnumSet.of(
          TypeKind.BOOLEAN,
          TypeKind.TINYINT,
          TypeKind.SMALLINT,
          TypeKind.INTEGER,
          TypeKind.BIGINT,
          TypeKind.DOUBLE,
          TypeKind.VARCHAR,
          TypeKind.UUID,
          TypeKind.DATE,
          TypeKind.LIST,
          TypeKind.STRUCT);

  private static final String NO_QUOTES = "QUOTE '', ESCAPE ''";

  private static final long LEAST_LINE_LIMIT = 2 << 20;

  private final boolean json;
  private final String delimiter;
  private final TextFile.Compression compression;
  private final Map<String, TextFile.Measure> measures = new ConcurrentHashMap<>();

  private TextFileWriter(String format, TextFile.Compression compression) {
    json = format.contains("json");
    delimiter = format.equals("tsv") ? "\t" : ",";
    this.compression = compression;
  }

  /** The writer that a file's name asks for, or null if it asks for none of these. */
  public static @Nullable TextFileWriter named(String name) {
    Matcher extension = NAME.matcher(name);
    return extension.find()
        ? new TextFileWriter(
            UniqueNames.fold(extension.group(1)), TextFile.Compression.of(extension.group(2)))
        : null;
  }

  /** As {@code --compression} spells it. */
  public String compression() {
    return compression.label();
  }

  /** The type in which the file holds values of this type. */
  public DataType storable(DataType type) {
    boolean onlyJson =
        type.kind() == TypeKind.VARIANT
            || (type.kind().isNested()
                && type.contains(
                    part ->
                        !PLAIN_IN_JSON.contains(part.kind())
                            || (part.kind().isNested() && part.members().isEmpty())));
    return onlyJson ? DataType.JSON : type;
  }

  /**
   * Writes a query, which has these columns, and returns the number of rows that DuckDB wrote.
   *
   * @param destination where the file will go, for messages
   */
  public long write(
      String query, List<Column> columns, Path file, String destination, DuckDb duckDb) {
    try {
      long rows = duckDb.execute(copy(query, columns, file));
      keepBlankRows(file, columns, duckDb);
      return rows;
    } catch (IOException e) {
      throw Disk.failure(destination, e);
    } catch (LoadException e) {
      throw CopyFailures.explain(e, file.toString(), destination);
    }
  }

  private String copy(String query, List<Column> columns, Path path) {
    if (json) {
      return copy(object(columns), query, path, "HEADER false, " + NO_QUOTES);
    }
    if (!hasPlainHeader(columns)) {
      return copyWithQuotedHeader(columns, i -> text(columns.get(i)), query, path);
    }
    String fields =
        columns.stream()
            .map(column -> text(column) + " AS " + identifier(column.name()))
            .collect(joining(", "));
    return copy(fields, query, path, withHeader());
  }

  private String copy(String fields, String query, Path path, String options) {
    return "COPY (SELECT %s FROM %s) TO %s (FORMAT csv, %s, NEW_LINE '\\n', COMPRESSION %s, USE_TMP_FILE false)"
        .formatted(
            fields,
            DuckDbSql.enclose(query),
            literal(path.toString()),
            options,
            literal(compression.label()));
  }

  private String withHeader() {
    return "HEADER true, DELIMITER " + literal(delimiter);
  }

  /** Writes a file once more, with its header in quotes, if it turns out to have a row of NULLs. */
  private void keepBlankRows(Path file, List<Column> columns, DuckDb duckDb) throws IOException {
    if (json || !hasPlainHeader(columns) || !measure(file, compression, true).hasBlankRecord()) {
      return;
    }
    Path quoted = file.resolveSibling(file.getFileName() + ".quoted.part");
    duckDb.execute(
        copyWithQuotedHeader(
            columns, i -> "c" + i, "FROM " + texts(file, compression, columns.size()), quoted));
    Files.move(quoted, file, StandardCopyOption.REPLACE_EXISTING);
    measures.remove(file.toString());
  }

  private boolean hasPlainHeader(List<Column> columns) {
    return CsvConvention.firstTyped(columns) >= 0
        && CsvConvention.hasPlainNames(columns, delimiter);
  }

  private static String object(List<Column> columns) {
    StringJoiner members = new StringJoiner(", ", "concat('{', concat_ws(',', ", "), '}')");
    for (Column column : columns) {
      String value = JsonSql.of(identifier(column.name()), column.type());
      members.add(
          literal(JsonText.string(column.name()) + ":")
              + " || "
              // A line break in JSON is only spacing. Its null is a value, so NULL has no member.
              + (column.type().kind() == TypeKind.JSON
                  ? "replace(replace(%s, chr(10), ' '), chr(13), ' ')".formatted(value)
                  : "coalesce(%s, 'null')".formatted(value)));
    }
    return members.toString();
  }

  /** Every name in quotes, and values only where they need them, which DuckDB cannot do itself. */
  private String copyWithQuotedHeader(
      List<Column> columns, IntFunction<String> texts, String query, Path path) {
    StringJoiner fields = new StringJoiner(", ");
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      String text = texts.apply(i);
      if (!CsvConvention.isPlainlyNoText(column.type())) {
        text =
            "CASE WHEN regexp_matches(%1$s, '^$|[\",;|\\t\\r\\n]') THEN '\"' || replace(%1$s, '\"', '\"\"') || '\"' ELSE %1$s END"
                .formatted(text);
      }
      fields.add(text + " AS " + identifier(CsvConvention.quoted(column.name())));
    }
    return copy(fields.toString(), query, path, withHeader() + ", " + NO_QUOTES);
  }

  private String text(Column column) {
    DataType type = column.type();
    String text = TextSql.of(identifier(column.name()), type);
    // Among tabs, 1.500 may also be fifteen hundred, and 1.5000 may not.
    return delimiter.equals("\t") && (type.kind().isFloatingPoint() || type.scale() == 3)
        ? "regexp_replace(%s, '\\.\\d{3}$', '\\00')".formatted(text)
        : text;
  }

  /** Counts the rows in a file of this format. */
  public long count(Path file) {
    return measure(file, compression, !json).records() - (json ? 0 : 1);
  }

  private TextFile.Measure measure(Path file, TextFile.Compression packed, boolean quoted) {
    return measures.computeIfAbsent(
        file.toString(), name -> new TextFile(file, packed).measure(quoted));
  }

  /** A query that reads a written file back. */
  public String read(Path written, List<Column> columns) {
    Path file = written;
    TextFile.Compression packed = compression;
    if (json) {
      file = new TextFile(file, packed).membersAsCsv(columns);
      packed = TextFile.Compression.NONE;
    }
    StringJoiner selected = new StringJoiner(", ");
    for (int i = 0; i < columns.size(); i++) {
      selected.add(
          parse("c" + i, columns.get(i).type()) + " AS " + identifier(columns.get(i).name()));
    }
    return "SELECT %s FROM %s".formatted(selected, texts(file, packed, columns.size()));
  }

  /** A file's values as they are spelled, in the columns c0, c1 and so on. */
  private String texts(Path file, TextFile.Compression packed, int columns) {
    StringJoiner texts = new StringJoiner(", ", "{", "}");
    for (int i = 0; i < columns; i++) {
      texts.add("c" + i + ": 'VARCHAR'");
    }
    long lineLimit = Math.max(LEAST_LINE_LIMIT, measure(file, packed, true).longest() + 1);
    return ("read_csv(%s, auto_detect = false, header = true, delim = %s, quote = '\"',"
            + " escape = '\"', comment = '', new_line = '\\n', allow_quoted_nulls = false, hive_partitioning = false,"
            + " compression = %s, max_line_size = %s, buffer_size = %s, columns = %s)")
        .formatted(
            DuckDbSql.fileLiteral(file),
            literal(delimiter),
            literal(packed.label()),
            lineLimit,
            2 * lineLimit,
            texts);
  }

  /** Plain casts suffice, as the text was made from these very types. */
  private static String parse(String text, DataType type) {
    if (type.kind() == TypeKind.BLOB) {
      return "unhex(%s[3:])".formatted(text);
    }
    return "CAST(%s AS %s)"
        .formatted(
            type.kind().isNested() ? "CAST(%s AS JSON)".formatted(text) : text,
            DuckDbSql.type(type));
  }
}
