package dev.waybill.files.query;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Texts;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.files.format.json.value.JsonPath;
import dev.waybill.files.source.PathChoice;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.analysis.FileQuery;
import dev.waybill.sql.analysis.ReaderFunction;
import java.nio.charset.Charset;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The arguments of a call such as {@code read_csv}, in Waybill's terms. */
final class ReadCall {
  /** They tune DuckDB's speed or guessing, or ask for what Waybill does anyway. */
  private static final Set<String> WITHOUT_EFFECT =
      Set.of(
          "buffer_size",
          "can_have_nan",
          "compression",
          "explicit_cardinality",
          "field_appearance_threshold",
          "files_to_sniff",
          "format",
          "map_inference_threshold",
          "max_line_size",
          "maximum_line_size",
          "maximum_object_size",
          "maximum_sample_files",
          "new_line",
          "parallel",
          "prefetch_strategy",
          "sample_size",
          "union_by_name");

  /** Options that can be honoured with these values alone. */
  private static final Map<String, Set<String>> ONLY_AS =
      Map.of(
          "allow_empty", Set.of("false"),
          "allow_quoted_nulls", Set.of("false"),
          "binary_as_string", Set.of("false"),
          "maximum_depth", Set.of("-1"),
          "normalize_names", Set.of("false"),
          "records", Set.of("true", "auto"),
          "store_rejects", Set.of("false"),
          "strict_mode", Set.of("true"));

  final List<Location> locations = new ArrayList<>();
  final Map<String, DataType> types = new LinkedHashMap<>();
  final List<DataType> typesByPosition = new ArrayList<>();

  /** The only columns to give; empty for all. */
  final List<String> chosen = new ArrayList<>();

  boolean ignoresErrors;
  boolean numbersRows;

  private final FileQuery.Reference reference;
  private final FileOptions.Builder options;
  private PathChoice.Partitions partitions = PathChoice.Partitions.NEAR;
  private boolean typedPartitions = true;
  private boolean detects = true;
  private @Nullable String filename;

  /**
   * @param defaults the load's own options, which the call's override
   */
  ReadCall(FileQuery.Reference reference, FileOptions defaults, DuckDb duckDb) {
    this.reference = reference;
    options = defaults.toBuilder();
    // SQL that reads a document unnests its arrays itself, as it does in DuckDB.
    options.records(requireNonNullElse(defaults.records(), JsonPath.WHOLE));
    // It is the query's result that is flattened.
    options.flatten(false);
    filename = PathChoice.of(defaults).filename();
    if (reference.reader() != null) {
      options.format(UniqueNames.fold(reference.reader().name()));
    }
    for (FileQuery.Argument argument : reference.arguments()) {
      Value value = evaluate(argument.name(), argument.value(), duckDb);
      try {
        apply(argument.name(), value);
      } catch (IllegalArgumentException e) {
        throw refusal(
            "cannot honour " + Texts.quote(argument.text()) + "; mend it or leave it out");
      }
    }
    if (locations.isEmpty()) {
      throw refusal("needs the path of a file");
    }
  }

  /** A text, a list of texts, or a struct of them. */
  private record Value(String kind, List<String> keys, List<String> texts) {
    String text() {
      if (texts.size() != 1 || !keys.isEmpty()) {
        throw new IllegalArgumentException();
      }
      return texts.get(0);
    }

    boolean truth() {
      return switch (UniqueNames.fold(text())) {
        case "true", "t", "1" -> true;
        case "false", "f", "0" -> false;
        default -> throw new IllegalArgumentException();
      };
    }
  }

  private Value evaluate(String name, String expression, DuckDb duckDb) {
    String json = "to_json(%s)".formatted(DuckDbSql.enclose(expression));
    try {
      return duckDb
          .query(
              "SELECT json_type(j), json_keys(j), CASE json_type(j) WHEN 'ARRAY' THEN j ->> '$[*]' WHEN 'OBJECT' THEN j ->> '$.*' ELSE [j ->> '$'] END FROM (SELECT %s AS j)"
                  .formatted(json),
              row -> new Value(String.valueOf(row.getString(1)), texts(row, 2), texts(row, 3)))
          .get(0);
    } catch (LoadException e) {
      duckDb.context().cancellation().throwIfCancelled();
      throw refusal("needs a constant for its " + Texts.printable(name) + ": " + e.getMessage());
    }
  }

  private static List<String> texts(ResultSet row, int column) throws SQLException {
    Array array = row.getArray(column);
    return array == null
        ? List.of()
        : Arrays.stream((Object[]) array.getArray())
            .filter(Objects::nonNull)
            .map(String::valueOf)
            .toList();
  }

  private void apply(String name, Value value) {
    switch (name) {
      case "path" -> value.texts().forEach(path -> locations.add(Location.of(path)));
      case "delim", "sep", "delimiter", "separator" ->
          options.delimiter(value.text().replace("\\t", "\t"));
      case "quote" -> options.quote(value.text());
      case "escape" -> options.escape(value.text().isEmpty() ? null : value.text());
      case "comment" -> options.comment(value.text().isEmpty() ? null : value.text());
      case "skip" -> options.skip(Integer.parseUnsignedInt(value.text()));
      case "header" -> options.header(value.truth());
      case "auto_detect" -> detects = value.truth();
      case "encoding" -> options.encoding(charset(value.text()));
      case "nullstr", "null" -> options.nullTexts(value.texts());
      case "dateformat", "date_format" -> options.dateFormat(pattern(value));
      case "timestampformat", "timestamp_format" -> options.timestampFormat(pattern(value));
      case "decimal_separator" -> options.decimalComma(isFirst(value, ",", "."));
      case "thousands" -> options.decimalComma(isFirst(value, ".", ","));
      case "all_varchar" -> options.allText(value.truth());
      case "null_padding" -> options.padShortRows(value.truth());
      case "sheet" -> options.sheet(value.text());
      case "names", "column_names" -> options.columnNames(value.texts());
      case "types", "dtypes", "column_types", "hive_types" -> addTypes(value);
      case "columns" -> {
        addTypes(value);
        chosen.addAll(value.keys());
        if (reference.reader() == ReaderFunction.CSV) {
          options.columnNames(value.keys());
        }
      }
      case "filename" ->
          filename =
              value.kind().equals("VARCHAR") ? value.text() : value.truth() ? "filename" : null;
      case "hive_partitioning" ->
          partitions = value.truth() ? PathChoice.Partitions.ALL : PathChoice.Partitions.NONE;
      case "hive_types_autocast" -> typedPartitions = value.truth();
      case "ignore_errors" -> ignoresErrors = value.truth();
      case "file_row_number" -> {
        numbersRows = value.truth();
        require(!numbersRows || reference.reader() == ReaderFunction.PARQUET);
      }
      default ->
          require(
              WITHOUT_EFFECT.contains(name)
                  || ONLY_AS.getOrDefault(name, Set.of()).contains(UniqueNames.fold(value.text())));
    }
  }

  private void addTypes(Value value) {
    for (int i = 0; i < value.texts().size(); i++) {
      DataType type = DataType.parse(value.texts().get(i));
      if (value.keys().isEmpty()) {
        typesByPosition.add(type);
      } else {
        types.put(value.keys().get(i), type);
      }
    }
  }

  private static Charset charset(String name) {
    return switch (UniqueNames.fold(name)) {
      case "latin-1" -> ISO_8859_1;
      case "utf-16" -> UTF_16LE;
      default -> Charset.forName(name);
    };
  }

  private static @Nullable String pattern(Value value) {
    return Set.of("auto", "iso").contains(UniqueNames.fold(value.text())) ? null : value.text();
  }

  private static boolean isFirst(Value value, String first, String second) {
    require(value.text().equals(first) || value.text().equals(second));
    return value.text().equals(first);
  }

  private static void require(boolean honoured) {
    if (!honoured) {
      throw new IllegalArgumentException();
    }
  }

  FileOptions options() {
    FileOptions given = options.build();
    if (detects || reference.reader() != ReaderFunction.CSV) {
      return given;
    }
    return given.toBuilder()
        .header(requireNonNullElse(given.header(), false))
        .delimiter(requireNonNullElse(given.delimiter(), ","))
        .skip(requireNonNullElse(given.skip(), 0))
        .build();
  }

  PathChoice pathChoice() {
    return new PathChoice(partitions, typedPartitions, filename, true);
  }

  /** Whether {@link #chosen} must name every column of the files. */
  boolean choosesByPosition() {
    return reference.reader() == ReaderFunction.CSV;
  }

  LoadException refusal(String what) {
    return new LoadException(
        ErrorCode.INVALID_SQL, "the query's " + Texts.printable(reference.name()) + " " + what);
  }
}
