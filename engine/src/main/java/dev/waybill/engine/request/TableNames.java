package dev.waybill.engine.request;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.target.Target;
import dev.waybill.api.type.UniqueNames;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Names the target's tables from {@code --table} and the names that they have in the source. */
public final class TableNames {
  private final @Nullable String pattern;
  private final NameTokens tokens;

  public TableNames(@Nullable String pattern, NameTokens tokens) {
    this.pattern = pattern;
    this.tokens = tokens;
  }

  static boolean isPerFile(@Nullable String pattern) {
    return pattern != null && pattern.contains("{file}");
  }

  /** The name that the user asked for, before it is made to fit the target. */
  public TableName wanted(SourceName source) {
    if (pattern != null) {
      // Tokens are filled after the split, so a dot in a file's name stays part of the name.
      TableName template = TableName.parse(pattern);
      return new TableName(
          template.schema() == null ? null : fill(template.schema(), source),
          fill(template.name(), source));
    }
    if (source.table() == null) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "%s has no name to give the table; name it with --table".formatted(source.description()));
    }
    return new TableName(source.inDefaultSchema() ? null : source.schema(), source.table());
  }

  private String fill(String template, SourceName source) {
    return NameTokens.fill(template, token -> tokens.value(token, source, "--table"));
  }

  /** The name in the target of a load's only table. */
  public TableName only(SourceName source, Target target) {
    // A single name cannot collide, so no source is needed for a message.
    return fit(List.of(target.localName(wanted(source))), List.of(), target.maxNameBytes()).get(0);
  }

  /** Shortens names that are too long, and tells apart those that differ only in letter case. */
  public static List<TableName> fit(
      List<TableName> wanted, List<SourceTable> sources, int maxBytes) {
    Map<TableName, Integer> seen = new HashMap<>();
    Map<String, List<Integer>> bySchema = new LinkedHashMap<>();
    for (int i = 0; i < wanted.size(); i++) {
      Integer twin = seen.put(wanted.get(i), i);
      if (twin != null) {
        throw twins(sources.get(twin), sources.get(i), wanted.get(i));
      }
      bySchema
          .computeIfAbsent(
              UniqueNames.fold(Objects.requireNonNullElse(wanted.get(i).schema(), "")),
              schema -> new ArrayList<>())
          .add(i);
    }
    List<TableName> fitted = new ArrayList<>(wanted);
    for (List<Integer> indexes : bySchema.values()) {
      // Sorted, so that a name does not depend on the order in which the source lists its tables.
      indexes.sort(
          Comparator.comparing((Integer index) -> wanted.get(index).toString()).reversed());
      List<String> names =
          UniqueNames.of(
              indexes.stream().map(index -> wanted.get(index).name()).toList(), maxBytes);
      for (int i = 0; i < names.size(); i++) {
        String schema = wanted.get(indexes.get(i)).schema();
        fitted.set(
            indexes.get(i),
            new TableName(
                schema == null ? null : UniqueNames.of(List.of(schema), maxBytes).get(0),
                names.get(i)));
      }
    }
    return fitted;
  }

  /** Refuses a name without a schema that means the same table as another with one. */
  public static void requireDistinct(
      List<TableName> names, List<SourceTable> sources, Target target) {
    Map<String, Integer> bare = new HashMap<>();
    for (int i = 0; i < names.size(); i++) {
      if (names.get(i).schema() == null) {
        bare.put(UniqueNames.fold(names.get(i).name()), i);
      }
    }
    for (int i = 0; i < names.size(); i++) {
      TableName name = names.get(i);
      Integer twin = bare.get(UniqueNames.fold(name.name()));
      if (twin != null
          && name.schema() != null
          && name.schema().equalsIgnoreCase(target.schemaOf(names.get(twin).name()))) {
        throw twins(sources.get(twin), sources.get(i), name);
      }
    }
  }

  private static LoadException twins(SourceTable first, SourceTable second, TableName name) {
    return new LoadException(
        ErrorCode.INVALID_OPTION,
        "%s and %s would both become the table %s; tell them apart in --table, as in {schema}_{table}%s"
            .formatted(
                first.name().description(),
                second.name().description(),
                name,
                first.name().database() == null && first.name().schema() == null
                    ? ""
                    : ", or pick the one to read with --from-table"));
  }
}
