package dev.waybill.engine.output;

import static dev.waybill.engine.duckdb.DuckDbSql.identifier;
import static dev.waybill.engine.duckdb.DuckDbSql.literal;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.LoadContext;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.engine.convert.JsonSql;
import dev.waybill.engine.convert.TextSql;
import dev.waybill.engine.duckdb.DuckDb;
import dev.waybill.engine.duckdb.DuckDbSql;
import dev.waybill.engine.format.typing.FirstRows;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One file of CSV, TSV or JSON Lines, in which each value is its canonical text. */
public final class TextEncoding implements Encoding {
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

  private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}_][^,;|\\t]*");

  /** The numbers that Waybill's reader passes on as text, in which "" is no NULL. */
  private static final Set<TypeKind> READ_AS_TEXT =
      EnumSet.of(TypeKind.HUGEINT, TypeKind.UHUGEINT, TypeKind.BIGNUM);

  private static final long LEAST_LINE_LIMIT = 2 << 20;

  private final boolean json;
  private final String delimiter;
  private final TextFile.Compression compression;
  private final Map<Path, TextFile.Measure> measures = new ConcurrentHashMap<>();

  private TextEncoding(String format, TextFile.Compression compression) {
    json = format.contains("json");
    delimiter = format.equals("tsv") ? "\t" : ",";
    this.compression = compression;
  }

  /** The encoding that a file's name asks for, or null if it asks for none of these. */
  public static @Nullable TextEncoding named(String name) {
    Matcher extension = NAME.matcher(name);
    return extension.find()
        ? new TextEncoding(
            UniqueNames.fold(extension.group(1)), TextFile.Compression.of(extension.group(2)))
        : null;
  }

  /** As {@code --compression} spells it. */
  String compression() {
    return compression.label();
  }

  @Override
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

  @Override
  public @Nullable String notice(Column column) {
    return null;
  }

  @Override
  public boolean makesFolder(StoredTable table) {
    return false;
  }

  @Override
  public String copy(String query, StoredTable table, Path path, LoadContext context) {
    Column marked = json ? null : markedColumn(table.columns());
    return "COPY (SELECT %s FROM %s) TO %s (FORMAT csv, %s, NEW_LINE '\\n', COMPRESSION %s, USE_TMP_FILE false)"
        .formatted(
            json
                ? object(table.columns())
                : marked == null ? quotedFields(table.columns()) : fields(table.columns(), marked),
            DuckDbSql.enclose(query),
            literal(path.toString()),
            json
                ? "HEADER false, QUOTE '', ESCAPE ''"
                : "HEADER true, DELIMITER "
                    + literal(delimiter)
                    + (marked == null ? ", QUOTE '', ESCAPE ''" : ""),
            literal(compression.label()));
  }

  private static String object(List<Column> columns) {
    StringJoiner members = new StringJoiner(", ", "concat('{', concat_ws(',', ", "), '}')");
    for (Column column : columns) {
      String value = JsonSql.of(identifier(column.name()), column.type());
      members.add(
          literal(TableFooter.string(column.name()) + ":")
              + " || "
              // A line break in JSON is only spacing. Its null is a value, so NULL has no member.
              + (column.type().kind() == TypeKind.JSON
                  ? "replace(replace(%s, chr(10), ' '), chr(13), ' ')".formatted(value)
                  : "coalesce(%s, 'null')".formatted(value)));
    }
    return members.toString();
  }

  /**
   * Readers skip a line with nothing on it. Outside a text column, "" is a NULL that they see.
   *
   * @return null if no column can bear that mark, or if the header might not be taken for one
   */
  private @Nullable Column markedColumn(List<Column> columns) {
    List<String> names = columns.stream().map(Column::name).toList();
    return names.stream()
                .allMatch(name -> PLAIN_NAME.matcher(name.replace(delimiter, " ")).matches())
            && new FirstRows(names, List.of()).hasOnlyNames()
        ? columns.stream()
            .filter(
                column ->
                    isPlainlyNoText(column.type()) && !READ_AS_TEXT.contains(column.type().kind()))
            .findFirst()
            .orElse(null)
        : null;
  }

  private String fields(List<Column> columns, Column marked) {
    StringJoiner fields = new StringJoiner(", ");
    for (Column column : columns) {
      String text = text(column);
      if (column.equals(marked)) {
        text =
            "coalesce(%s, CASE WHEN %s THEN '' END)"
                .formatted(
                    text, columns.stream().map(TextEncoding::isBlank).collect(joining(" AND ")));
      }
      fields.add(text + " AS " + identifier(column.name()));
    }
    return fields.toString();
  }

  private static String isBlank(Column column) {
    String name = identifier(column.name());
    TypeKind kind = column.type().kind();
    return kind == TypeKind.VARCHAR || kind == TypeKind.ENUM
        ? "(%1$s IS NULL OR regexp_full_match(CAST(%1$s AS VARCHAR), '[ \\t\\x1A]+'))"
            .formatted(name)
        : name + " IS NULL";
  }

  /**
   * Every name in quotes, and values only where they need them, which DuckDB cannot write itself.
   * That tells Waybill's reader that the first line is the header, and every other line a row.
   */
  private String quotedFields(List<Column> columns) {
    StringJoiner fields = new StringJoiner(", ");
    for (Column column : columns) {
      String text = text(column);
      if (!isPlainlyNoText(column.type())) {
        text =
            "CASE WHEN regexp_matches(%1$s, '^$|[\",;|\\t\\r\\n]') THEN '\"' || replace(%1$s, '\"', '\"\"') || '\"' ELSE %1$s END"
                .formatted(text);
      }
      fields.add(text + " AS " + identifier('"' + column.name().replace("\"", "\"\"") + '"'));
    }
    return fields.toString();
  }

  private String text(Column column) {
    DataType type = column.type();
    String text = TextSql.of(identifier(column.name()), type);
    // Among tabs, 1.500 may also be fifteen hundred, and 1.5000 may not.
    return delimiter.equals("\t") && (type.kind().isFloatingPoint() || type.scale() == 3)
        ? "regexp_replace(%s, '\\.\\d{3}$', '\\00')".formatted(text)
        : text;
  }

  private static boolean isPlainlyNoText(DataType type) {
    return type.kind().isNumber()
        || EnumSet.of(
                TypeKind.BOOLEAN,
                TypeKind.DATE,
                TypeKind.TIME,
                TypeKind.TIMESTAMP,
                TypeKind.TIMESTAMPTZ)
            .contains(type.kind());
  }

  @Override
  public long count(List<Part> parts, DuckDb connection) {
    return measure(parts.get(0).file(), compression, !json).records() - (json ? 0 : 1);
  }

  private TextFile.Measure measure(Path file, TextFile.Compression packed, boolean quoted) {
    return measures.computeIfAbsent(file, path -> new TextFile(path, packed).measure(quoted));
  }

  @Override
  public String read(List<Part> parts, StoredTable table) {
    List<Column> columns = table.columns();
    Path file = parts.get(0).file();
    TextFile.Compression packed = compression;
    if (json) {
      file = new TextFile(file, packed).membersAsCsv(columns);
      packed = TextFile.Compression.NONE;
    }
    StringJoiner selected = new StringJoiner(", ");
    StringJoiner texts = new StringJoiner(", ", "{", "}");
    for (int i = 0; i < columns.size(); i++) {
      texts.add("c" + i + ": 'VARCHAR'");
      selected.add(
          parse("c" + i, columns.get(i).type()) + " AS " + identifier(columns.get(i).name()));
    }
    long lineLimit = Math.max(LEAST_LINE_LIMIT, measure(file, packed, true).longest() + 1);
    return ("SELECT %s FROM read_csv(%s, auto_detect = false, header = true, delim = %s, quote = '\"',"
            + " escape = '\"', comment = '', new_line = '\\n', allow_quoted_nulls = false, hive_partitioning = false,"
            + " compression = %s, max_line_size = %s, buffer_size = %s, columns = %s)")
        .formatted(
            selected,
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
    String value = isPlainlyNoText(type) ? "nullif(%s, '')".formatted(text) : text;
    return "CAST(%s AS %s)"
        .formatted(
            type.kind().isNested() ? "CAST(%s AS JSON)".formatted(value) : value,
            DuckDbSql.type(type));
  }
}
