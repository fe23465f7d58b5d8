package dev.waybill.files.write;

import static dev.waybill.sql.DuckDbSql.identifier;
import static dev.waybill.sql.DuckDbSql.literal;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.LoadException;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.batch.RowEncoding;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.files.commit.JsonText;
import dev.waybill.files.disk.Disk;
import dev.waybill.sql.BatchShape;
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
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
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

  /** Besides the delimiter, what puts a value in quotes below a plain header, and a quoted one. */
  private static final String SPECIAL = "\"\n\r#";

  private static final String SPECIAL_BELOW_QUOTES = "\"\n\r,;|\t";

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
    return write(
        columns, file, destination, duckDb, () -> copy(lines(query, columns), file, duckDb));
  }

  private String lines(String query, List<Column> columns) {
    return json
        ? "SELECT %s FROM %s".formatted(object(columns), DuckDbSql.enclose(query))
        : fields(columns, i -> text(columns.get(i)), query, hasPlainHeader(columns));
  }

  private long write(
      List<Column> columns, Path file, String destination, DuckDb duckDb, LongSupplier writer) {
    try {
      long rows = writer.getAsLong();
      keepBlankRows(file, columns, duckDb);
      return rows;
    } catch (IOException e) {
      throw Disk.failure(destination, e);
    } catch (LoadException e) {
      throw CopyFailures.explain(e, file.toString(), destination);
    }
  }

  /** The encoding in which it takes lines that are ready, if any. */
  public @Nullable RowEncoding encoding(List<Column> columns) {
    boolean plainCsv = !json && delimiter.equals(",") && compression == TextFile.Compression.NONE;
    return plainCsv && hasPlainHeader(columns) ? RowEncoding.CSV : null;
  }

  /** As {@link #write}, for batches in the {@link #encoding}. */
  public long writeEncoded(
      BatchReader batches, List<Column> columns, Path file, String destination, DuckDb duckDb) {
    String noRows = new BatchShape(columns, false, false).emptyQuery();
    return write(
        columns,
        file,
        destination,
        duckDb,
        () -> {
          copy(lines(noRows, columns), file, duckDb);
          return measuring(file, () -> EncodedLines.append(batches, file, destination));
        });
  }

  /** Writes each value of a query as it is. */
  private long copy(String query, Path file, DuckDb duckDb) {
    // FORCE_QUOTE without a quote saves DuckDB its search of every value for special characters.
    String copy =
        ("COPY %s TO %s (FORMAT csv, HEADER %s, DELIMITER %s, QUOTE '', ESCAPE '',"
                + " FORCE_QUOTE *, NEW_LINE '\\n', COMPRESSION %s, USE_TMP_FILE false)")
            .formatted(
                DuckDbSql.enclose(query),
                literal(file.toString()),
                !json,
                literal(delimiter),
                literal(compression.label()));
    return measuring(file, () -> duckDb.execute(copy));
  }

  /** Reads a file back while it is written, and returns the rows that its writer counted. */
  private long measuring(Path file, LongSupplier writer) {
    CountDownLatch written = new CountDownLatch(1);
    CompletableFuture<TextFile.Measure> measure =
        CompletableFuture.supplyAsync(
            () -> new TextFile(file, compression).measure(!json, written),
            task -> Threads.named("counter").newThread(task).start());
    long rows;
    try {
      rows = writer.getAsLong();
    } finally {
      written.countDown();
      measure.exceptionally(failure -> null).join();
    }
    measures.put(file.toString(), Threads.await(measure));
    return rows;
  }

  /** Writes a file once more, with its header in quotes, if it turns out to have a row of NULLs. */
  private void keepBlankRows(Path file, List<Column> columns, DuckDb duckDb) throws IOException {
    if (json || !hasPlainHeader(columns) || !measure(file, compression, true).hasBlankRecord()) {
      return;
    }
    Path quoted = file.resolveSibling(file.getFileName() + ".quoted.part");
    String texts = "FROM " + texts(file, compression, columns.size());
    copy(fields(columns, i -> "c" + i, texts, false), quoted, duckDb);
    Files.move(quoted, file, StandardCopyOption.REPLACE_EXISTING);
    measures.put(file.toString(), measures.remove(quoted.toString()));
  }

  private boolean hasPlainHeader(List<Column> columns) {
    return CsvConvention.firstTyped(columns) >= 0
        && CsvConvention.hasPlainNames(columns, delimiter);
  }

  /** One {@code concat}, as each further one would copy the line again. */
  private static String object(List<Column> columns) {
    boolean mayLackFirst = columns.get(0).type().kind() == TypeKind.JSON;
    StringJoiner parts = new StringJoiner(", ");
    for (Column column : columns) {
      String before = parts.length() == 0 && !mayLackFirst ? "{" : ",";
      String name = literal(before + JsonText.string(column.name()) + ":");
      String value = JsonSql.of(identifier(column.name()), column.type());
      // A line break in JSON is only spacing. Its null is a value, so NULL has no member.
      parts.add(
          column.type().kind() == TypeKind.JSON
              ? "%s || replace(replace(%s, chr(10), ' '), chr(13), ' ')".formatted(name, value)
              : "%s, coalesce(%s, 'null')".formatted(name, value));
    }
    return (mayLackFirst ? "concat('{', ltrim(concat(%s), ','), '}')" : "concat(%s, '}')")
        .formatted(parts);
  }

  /**
   * A query of the fields as the file spells them, under the names as its header does.
   *
   * @param plainHeader whether names have quotes only where they need them, as values always do
   */
  private String fields(
      List<Column> columns, IntFunction<String> texts, String query, boolean plainHeader) {
    List<String> special =
        List.of((plainHeader ? delimiter + SPECIAL : SPECIAL_BELOW_QUOTES).split(""));
    StringJoiner values = new StringJoiner(", ");
    StringJoiner fields = new StringJoiner(", ");
    for (int i = 0; i < columns.size(); i++) {
      String name = columns.get(i).name();
      String value = "field" + i;
      values.add(texts.apply(i) + " AS " + value);
      boolean plainName = plainHeader && special.stream().noneMatch(name::contains);
      fields.add(
          (needsNoQuotes(columns.get(i).type()) ? value : quotedIfNeeded(value, special))
              + " AS "
              + identifier(plainName ? name : CsvConvention.quoted(name)));
    }
    return "SELECT %s FROM (SELECT %s FROM %s)".formatted(fields, values, DuckDbSql.enclose(query));
  }

  private static boolean needsNoQuotes(DataType type) {
    return CsvConvention.isPlainlyNoText(type) || type.kind() == TypeKind.UUID;
  }

  private static String quotedIfNeeded(String text, List<String> special) {
    String needed =
        special.stream()
            .map(character -> "contains(%s, %s)".formatted(text, literal(character)))
            .collect(joining(" OR "));
    return "CASE WHEN %2$s OR strlen(%1$s) = 0 THEN concat('\"', replace(%1$s, '\"', '\"\"'), '\"') ELSE %1$s END"
        .formatted(text, needed);
  }

  private String text(Column column) {
    DataType type = column.type();
    String value = identifier(column.name());
    String text = TextSql.of(value, type);
    // Among tabs, 1.500 may also be fifteen hundred, and 1.5000 may not.
    if (delimiter.equals("\t") && (type.kind().isFloatingPoint() || type.scale() == 3)) {
      return "regexp_replace(%s, '\\.\\d{3}$', '\\00')".formatted(text);
    }
    // COPY gathers rows before it casts them, and values are cheaper to gather than their texts.
    return needsNoQuotes(type) && TextSql.isCast(type) ? value : text;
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
  public static String parse(String text, DataType type) {
    if (type.kind() == TypeKind.BLOB) {
      return "unhex(%s[3:])".formatted(text);
    }
    return "CAST(%s AS %s)"
        .formatted(
            type.kind().isNested() ? "CAST(%s AS JSON)".formatted(text) : text,
            DuckDbSql.type(type));
  }
}
