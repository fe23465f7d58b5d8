package dev.waybill.engine.resume;

import static dev.waybill.api.run.DigestText.list;
import static java.util.Map.entry;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.waybill.api.Location;
import dev.waybill.api.Mode;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.api.run.DigestText;
import dev.waybill.api.source.FileSet;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.target.ColumnChange;
import dev.waybill.api.target.ExistingColumn;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.NativeType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.engine.request.LoadRequest.Flag;
import dev.waybill.engine.request.RepeatOptions;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The digests by which a load recognises the splits that an earlier run kept.
 *
 * <p>Targets hold digests of these texts, so every word here is a stored format, whatever the
 * classes are called by now. Give a new option an entry of its own, and only when it is set: loads
 * that do not use it then keep their digests.
 */
public final class Fingerprints {
  private Fingerprints() {}

  /** By the option's name. Those that decide only how a load runs, such as --jobs, are left out. */
  public static Map<String, String> options(LoadRequest request) {
    RepeatOptions repeat = request.repeat();
    Stream<Map.Entry<String, String>> optional =
        Stream.of(
                entry("--replace-where", Objects.toString(repeat.replaceWhere(), "")),
                entry("--latest-by", Objects.toString(repeat.latestBy(), "")),
                entry("--changed-files", Objects.toString(repeat.changedFiles(), "")),
                entry("the command", request.has(Flag.MIGRATE) ? "migrate" : ""),
                entry("--insert-only", request.has(Flag.INSERT_ONLY) ? "true" : ""))
            .filter(option -> !option.getValue().isEmpty());
    Stream<Map.Entry<String, String>> always =
        Stream.of(
            // Without secrets, so that a new password does not cost the splits.
            entry("the sources", list(request.sources(), Location::toString)),
            entry("--query", DigestText.text(request.selection().query())),
            entry("--at", DigestText.text(request.lake().at())),
            entry("the options for text files", spell(request.fileOptions())),
            entry("the options for written files", spell(request.outputOptions())),
            entry("--mode", spell(request.mode())),
            entry("--select", DigestText.text(request.select())),
            entry("--where", DigestText.text(request.where())),
            entry("--type", spell(request.declaredTypes())),
            entry("--time-zone", request.resources().timeZone().getId()),
            entry("--check", list(request.checks())),
            entry("--rejects", Boolean.toString(request.rejectsFile() != null)),
            entry("--key, --cursor or --load-id", spell(request.repeat())),
            entry("--new-files", Boolean.toString(request.has(Flag.NEW_FILES))),
            entry("--evolve", Boolean.toString(request.has(Flag.EVOLVE))),
            entry("--by-position", Boolean.toString(request.has(Flag.BY_POSITION))),
            entry("--skip-extra-columns", Boolean.toString(request.has(Flag.SKIP_EXTRA_COLUMNS))),
            entry("--keep-keys", Boolean.toString(request.has(Flag.KEEP_KEYS))),
            entry("--verify", Boolean.toString(request.has(Flag.VERIFY_VALUES))));
    return Stream.concat(always, optional)
        .collect(toMap(Map.Entry::getKey, option -> DigestText.digest(option.getValue())));
  }

  /** The source of a sync's table, and the options that decide its rows. */
  public static String sync(LoadRequest request, SourceTable table) {
    return DigestText.digest(
        new DigestText("Sync")
            .add("source", source(request, table))
            .add("address", table.origin())
            .add("mode", spell(request.mode()))
            .add("deletes", request.deletes().name())
            .add("key", list(request.repeat().key()))
            .add("select", request.select())
            .add("where", request.where())
            .add("types", spell(request.declaredTypes()))
            .add("zone", request.resources().timeZone().getId())
            .add("text", spell(request.fileOptions()))
            .text());
  }

  /** Which table of which database is read. Null for files, which are known by their versions. */
  public static @Nullable String source(LoadRequest request, SourceTable table) {
    if (table instanceof FileSet) {
      return null;
    }
    Path here = Path.of("").toAbsolutePath();
    return DigestText.digest(
        new DigestText("Source")
            .add("places", list(request.sources(), source -> source.from(here).toString()))
            .add("schema", table.name().schema())
            .add("table", table.name().table())
            .text());
  }

  /**
   * The columns at both ends, and what was decided about them.
   *
   * @param decisions as the waybill words them; null if they have no say in the rows
   * @param stateVersion of the cursors and loaded files that the load builds on
   */
  public static String plan(
      int splits,
      List<Column> scanned,
      @Nullable List<String> decisions,
      TablePlan target,
      long stateVersion) {
    TableRequest request = target.request();
    ExistingTable existing = request.existing();
    return DigestText.digest(
        list(
            List.of(
                Integer.toString(splits),
                list(scanned, Fingerprints::spell),
                DigestText.text(decisions == null ? null : list(decisions)),
                list(target.columns(), Fingerprints::spell),
                DigestText.text(existing == null ? null : spell(existing)),
                list(request.changes(), Fingerprints::spell),
                list(request.mergeKey()),
                Long.toString(stateVersion))));
  }

  private static String spell(FileOptions options) {
    Charset encoding = options.encoding();
    DigestText text =
        new DigestText("FileOptions")
            .add("format", options.format())
            .add("delimiter", options.delimiter())
            .add("quote", options.quote())
            .add("escape", options.escape())
            .add("comment", options.comment())
            .add("encoding", encoding == null ? null : encoding.name())
            .add("skip", options.skip())
            .add("header", options.header())
            .add("nullTexts", list(options.nullTexts()))
            .add("dateFormat", options.dateFormat())
            .add("timestampFormat", options.timestampFormat())
            .add("decimalComma", options.decimalComma())
            .add("padShortRows", options.padShortRows())
            .add("keepEmptyRows", options.keepEmptyRows())
            .add("allText", options.allText())
            .add("columnNames", list(options.columnNames()))
            .add("sheet", options.sheet())
            .add("withFilename", options.withFilename());
    // The path of the records is among the decisions of a plan.
    Map<String, String> later = new TreeMap<>();
    later.put("widths", options.widths().isEmpty() ? "" : list(options.widths(), String::valueOf));
    later.put("flatten", options.flatten() ? "true" : "");
    later.put("percent", Objects.toString(options.percent(), ""));
    later.values().removeIf(String::isEmpty);
    later.forEach(text::add);
    return text.text();
  }

  private static String spell(OutputOptions options) {
    return new DigestText("OutputOptions")
        .add("partitionBy", list(options.partitionBy()))
        .add("compression", options.compression())
        .add("fileSize", options.fileSize())
        .text();
  }

  private static String spell(RepeatOptions options) {
    return new DigestText("RepeatOptions")
        .add("key", list(options.key()))
        .add("cursor", options.cursor())
        .add("lookback", options.lookback())
        .add("cursorName", options.cursorName())
        .add("loadId", options.loadId())
        .text();
  }

  private static String spell(Mode mode) {
    return switch (mode) {
      case CREATE -> "CREATE";
      case APPEND -> "APPEND";
      case REPLACE -> "REPLACE";
      case MERGE -> "MERGE";
      case SCD2 -> "SCD2";
      case RECREATE -> "RECREATE";
    };
  }

  private static String spell(Map<String, DataType> types) {
    return new TreeMap<>(types)
        .entrySet().stream()
            .map(type -> type.getKey() + "=" + type.getValue().spelling())
            .collect(joining(", ", "{", "}"));
  }

  private static String spell(Column column) {
    NativeType nativeType = column.nativeType();
    return new DigestText("Column")
        .add("name", column.name())
        .add("type", column.type().spelling())
        .add("nullable", column.nullable())
        .add("comment", column.comment())
        .add("nativeType", nativeType == null ? null : spell(nativeType))
        .text();
  }

  private static String spell(NativeType type) {
    return new DigestText("NativeType")
        .add("dialect", type.dialect())
        .add("name", type.name())
        .add("modifier", type.modifier())
        .text();
  }

  private static String spell(ColumnMapping column) {
    return new DigestText("ColumnMapping")
        .add("name", column.name())
        .add("sourceType", column.sourceType().spelling())
        .add("typeName", column.typeName())
        .add("delivered", column.delivered().spelling())
        .add(
            "fidelity",
            switch (column.fidelity()) {
              case EXACT -> "EXACT";
              case WIDENING ->
                  widensMembers(column.sourceType(), column.delivered()) ? "LOSSY" : "WIDENING";
              case LOSSY -> "LOSSY";
            })
        .text();
  }

  /** The stored spelling calls a STRUCT or MAP with wider members lossy. */
  private static boolean widensMembers(DataType from, DataType to) {
    if (to.kind() == TypeKind.LIST && !from.members().isEmpty()) {
      return widensMembers(from.element(), to.element());
    }
    return (to.kind() == TypeKind.STRUCT || to.kind() == TypeKind.MAP) && !from.equals(to);
  }

  private static String spell(ExistingTable table) {
    return new DigestText("ExistingTable")
        .add("name", table.name().spelling())
        .add("columns", list(table.columns(), Fingerprints::spell))
        .add("primaryKey", list(table.primaryKey()))
        .text();
  }

  private static String spell(ExistingColumn column) {
    DataType type = column.type();
    return new DigestText("ExistingColumn")
        .add("name", column.name())
        .add("typeName", column.typeName())
        .add("type", type == null ? null : type.spelling())
        .add(
            "filling",
            switch (column.filling()) {
              case REQUIRED -> "REQUIRED";
              case OPTIONAL, DEFAULTED -> "OPTIONAL";
              case GENERATED -> "GENERATED";
            })
        .text();
  }

  private static String spell(ColumnChange change) {
    return new DigestText("ColumnChange")
        .add(
            "kind",
            switch (change.kind()) {
              case ADD -> "ADD";
              case WIDEN -> "WIDEN";
              case ALLOW_NULL -> "ALLOW_NULL";
            })
        .add("column", change.column())
        .add("type", change.type().spelling())
        .text();
  }
}
