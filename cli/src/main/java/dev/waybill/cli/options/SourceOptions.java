package dev.waybill.cli.options;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which rows and columns to read, and as what. */
public final class SourceOptions {
  @Option(
      names = "--query",
      paramLabel = "SQL",
      description =
          "Load a query's result; in DuckDB's SQL if there is no SOURCE. For MongoDB, a filter.")
  @Nullable String query;

  @Option(
      names = "--select",
      paramLabel = "COLUMNS",
      description = "Load these columns or expressions.")
  @Nullable String select;

  @Option(
      names = "--where",
      paramLabel = "CONDITION",
      description = "Load the rows that meet a condition.")
  @Nullable String where;

  @Option(
      names = "--type",
      paramLabel = "COLUMN=TYPE",
      description = "Give a column its type. Repeatable.")
  List<String> types = new ArrayList<>();

  @Option(
      names = "--format",
      paramLabel = "NAME",
      description = "csv, tsv, json, xlsx, parquet, arrow or avro, where the name does not tell.")
  public @Nullable String format;

  public void applyTo(Load load) {
    Optional.ofNullable(query).ifPresent(load::withQuery);
    Optional.ofNullable(select).ifPresent(load::select);
    Optional.ofNullable(where).ifPresent(load::where);
    applyTypes(types, load);
  }

  /** Passes on the values of {@code --type}. */
  public static void applyTypes(List<String> types, Load load) {
    for (String type : types) {
      // A column's name may hold an equals sign, and so may a quoted label of its type.
      int label = type.indexOf("('");
      int equals = type.lastIndexOf('=', label < 0 ? type.length() : label);
      if (equals < 1) {
        throw new LoadException(
            ErrorCode.INVALID_OPTION,
            "--type %s lacks a column or a type; write it as in --type zip=VARCHAR"
                .formatted(Texts.quote(type)));
      }
      load.type(type.substring(0, equals), type.substring(equals + 1));
    }
  }
}
