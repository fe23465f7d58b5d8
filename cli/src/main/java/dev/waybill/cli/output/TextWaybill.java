package dev.waybill.cli.output;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.waybill.api.LeftBehind;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.TableReport;
import dev.waybill.api.Texts;
import dev.waybill.api.Waybill;
import dev.waybill.api.type.ColumnMapping;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/** A waybill for a person. Long lists are cut, except in a dry run, whose purpose they are. */
public final class TextWaybill {
  private static final int MOST_TABLES_IN_DETAIL = 3;
  private static final int MOST_LINES = 30;
  private static final int WIDEST_ALIGNED = 40;
  private static final int LABEL_WIDTH = 10;

  private final StringBuilder text = new StringBuilder();
  private final Waybill waybill;
  private final boolean dryRun;

  private TextWaybill(Waybill waybill) {
    this.waybill = waybill;
    this.dryRun = waybill.status() == Waybill.Status.DRY_RUN;
  }

  public static String of(Waybill waybill) {
    if (waybill.status() == Waybill.Status.ALREADY_LOADED) {
      return Texts.printable(
              "Nothing to do: load %s is already in %s"
                  .formatted(waybill.loadId(), waybill.target()))
          + "\n";
    }
    return new TextWaybill(waybill).write();
  }

  /** One commit of a sync that follows a log. */
  public static String line(Waybill waybill) {
    List<MergeCounts> merges =
        waybill.tables().stream().flatMap(table -> Stream.ofNullable(table.merged())).toList();
    long compared =
        waybill.tables().stream()
            .filter(
                table ->
                    table.decisions().stream()
                        .anyMatch(each -> each.startsWith("not read from the log")))
            .count();
    return "%s  %s inserted, %s updated, %s deleted%s; %s\n"
        .formatted(
            waybill.started().plus(waybill.elapsed()).truncatedTo(ChronoUnit.SECONDS),
            Units.number(merges.stream().mapToLong(MergeCounts::inserted).sum()),
            Units.number(merges.stream().mapToLong(MergeCounts::updated).sum()),
            Units.number(merges.stream().mapToLong(MergeCounts::deleted).sum()),
            compared == 0 ? "" : ", " + Texts.count(compared, "table") + " compared",
            Texts.printable(standing(requireNonNull(waybill.log()))));
  }

  private static String standing(Waybill.Log log) {
    return "at "
        + log.position()
        + (log.lag() == null ? "" : ", lag " + Units.time(log.lag()))
        + (log.heldBytes() == null
            ? ""
            : ", %s MB of log held back".formatted(Units.number(log.heldBytes() >> 20)));
  }

  private String write() {

    List<TableReport> tables = waybill.tables();
    line(headline());
    if (isCutOver()) {
      line("");
      section("tables", List.of(Units.number(tables.size())));
    } else if (dryRun || tables.size() <= MOST_TABLES_IN_DETAIL) {
      tables.forEach(this::detail);
    } else {
      line("");
      section(
          "tables",
          aligned(
              tables,
              List.of(
                  table -> table.name().toString(),
                  table ->
                      table.merged() == null || table.rowsRejected() > 0
                          ? account(table)
                          : changes(table.merged()),
                  this::method,
                  table -> replaces(table) ? "(" + removal(table) + " removed)" : "")));
    }
    Map<Path, Long> rejected = new LinkedHashMap<>();
    for (TableReport table : tables) {
      if (table.rejectsFile() != null && table.rowsRejected() > 0) {
        rejected.merge(table.rejectsFile(), table.rowsRejected(), Long::sum);
      }
    }
    section(
        "rejects",
        rejected.entrySet().stream()
            .map(file -> Texts.count(file.getValue(), "row") + " in " + file.getKey())
            .toList());
    if (waybill.schema() != null) {
      schema(waybill.schema());
    }
    if (waybill.log() != null) {
      section("log", List.of(standing(waybill.log())));
    }
    if (waybill.snapshot() != null) {
      section("snapshot", List.of(waybill.snapshot().toString()));
    }
    if (!dryRun) {
      section("load id", List.of(waybill.loadId()));
    }
    return text.toString();
  }

  /** What is left behind is never cut: the user has to deal with each. */
  private void schema(Waybill.Schema schema) {
    if (dryRun) {
      line("");
      section("SQL", schema.statements().stream().flatMap(sql -> (sql + ";").lines()).toList());
    }
    line("");
    line(
        schema.leftBehind().isEmpty()
            ? "Nothing %sis left behind.".formatted(isCutOver() ? "more " : "")
            : "Left behind: " + Texts.count(schema.leftBehind().size(), "object"));
    Map<String, List<LeftBehind>> byReason =
        schema.leftBehind().stream()
            .collect(
                groupingBy(
                    object -> object.kind() + ": " + object.reason(),
                    LinkedHashMap::new,
                    toList()));
    byReason.forEach(
        (reason, objects) -> {
          line("");
          line("  " + reason);
          objects.forEach(this::leftBehind);
        });
    line("");
  }

  private void leftBehind(LeftBehind object) {
    List<String> lines = object.definition().replace("\t", "  ").lines().toList();
    line("    " + object.name() + (lines.size() == 1 ? "  " + lines.get(0) : ""));
    if (lines.size() > 1) {
      lines.forEach(sql -> line("      " + sql));
    }
  }

  private boolean isCutOver() {
    return waybill.schema() != null && waybill.tables().stream().noneMatch(TableReport::created);
  }

  private String headline() {
    if (dryRun) {
      return "Dry run: nothing was written to " + waybill.target();
    }
    if (isCutOver()) {
      return "Cut over to %s: the application can now use it".formatted(waybill.target());
    }
    double seconds = Math.max(1, waybill.elapsed().toNanos()) / 1e9;
    return "%s %s into %s in %s%s"
        .formatted(
            waybill.schema() == null ? "Loaded" : "Migrated",
            Texts.count(waybill.rowsLoaded(), "row"),
            waybill.target(),
            Units.time(waybill.elapsed()),
            // The time of a small load is that of starting, and says nothing of a rate.
            waybill.rowsLoaded() < 1000
                ? ""
                : " (" + Units.rate(waybill.rowsLoaded() / seconds) + ")");
  }

  private void detail(TableReport table) {
    line("");
    section("table", List.of(table.name() + " (" + action(table) + ")"));
    section("source", List.of(table.source()));
    if (!dryRun) {
      section("rows", List.of(account(table)));
    }
    if (replaces(table)) {
      section("removed", List.of(removal(table)));
    }
    MergeCounts merged = table.merged();
    if (merged != null) {
      section("merged", List.of(changes(merged)));
    }
    section(
        "skipped",
        table.skipped().entrySet().stream()
            .map(kind -> kind.getKey() + ": " + Units.number(kind.getValue()))
            .toList());
    section("decisions", table.decisions());
    if (dryRun) {
      section(
          "columns",
          aligned(
              table.columns(),
              List.of(
                  ColumnMapping::name,
                  column -> column.sourceType().toString(),
                  column -> "-> " + column.typeName(),
                  TextWaybill::fidelity)));
      section("SQL", table.statements().stream().flatMap(sql -> (sql + ";").lines()).toList());
    } else {
      section(
          "columns",
          aligned(table.columns(), List.of(ColumnMapping::name, ColumnMapping::typeName)));
    }
  }

  private boolean replaces(TableReport table) {
    boolean removedAny = !Objects.equals(table.rowsRemoved(), 0L);
    return !dryRun
        && table.merged() == null
        && (removedAny || (waybill.mode().replaces() && !table.created()));
  }

  private static String changes(MergeCounts merged) {
    return "%s inserted, %s updated, %s deleted, %s unchanged"
        .formatted(
            Units.number(merged.inserted()),
            Units.number(merged.updated()),
            Units.number(merged.deleted()),
            Units.number(merged.unchanged()));
  }

  /** How a table of a merge was read, in brief. */
  private String method(TableReport table) {
    return table.decisions().stream()
        .filter(
            decision ->
                waybill.mode().isKeyed()
                    && decision.matches("(replaced|kept|read (by|whole|from))\\b.*"))
        .map(decision -> "(" + decision.split(" whenever|[,:]", -1)[0] + ")")
        .findFirst()
        .orElse("");
  }

  private static String removal(TableReport table) {
    Long rows = table.rowsRemoved();
    return rows == null ? "all old rows, uncounted" : Texts.count(rows, "old row");
  }

  private String action(TableReport table) {
    if (table.created()) {
      return dryRun ? "to be created" : "created";
    }
    return (dryRun ? "rows to be " : "rows ")
        + switch (waybill.mode()) {
          case CREATE, APPEND -> "added";
          case REPLACE, RECREATE -> "replaced";
          case MERGE, SCD2 -> "merged";
        };
  }

  private static String fidelity(ColumnMapping column) {
    return switch (column.fidelity()) {
      case EXACT, WIDENING -> column.fidelity().name().toLowerCase(Locale.ROOT);
      case LOSSY -> "lossy: a value that would change is refused";
    };
  }

  private static String account(TableReport table) {
    return "%s read = %s loaded + %s rejected + %s skipped"
        .formatted(
            Units.number(table.rowsRead()),
            Units.number(table.rowsLoaded()),
            Units.number(table.rowsRejected()),
            Units.number(table.rowsSkipped()));
  }

  /** A line for each item, with its parts one below the other. */
  static <T> List<String> aligned(List<T> items, List<Function<T, String>> parts) {
    List<StringBuilder> lines = new ArrayList<>();
    items.forEach(item -> lines.add(new StringBuilder()));
    for (Function<T, String> part : parts) {
      List<String> cells = items.stream().map(part).map(Texts::printable).toList();
      int width = Math.min(WIDEST_ALIGNED, cells.stream().mapToInt(Units::width).max().orElse(0));
      for (int i = 0; i < cells.size(); i++) {
        lines.get(i).append(cells.get(i)).append(Units.padding(cells.get(i), width)).append("  ");
      }
    }
    return lines.stream().map(line -> line.toString().stripTrailing()).toList();
  }

  private void section(String label, List<String> lines) {
    int shown = dryRun || lines.size() <= MOST_LINES + 1 ? lines.size() : MOST_LINES;
    for (int i = 0; i < shown; i++) {
      labelled(i == 0 ? label : "", lines.get(i));
    }
    if (shown < lines.size()) {
      labelled("", "and " + Units.number(lines.size() - shown) + " more, which --json lists");
    }
  }

  private void labelled(String label, String content) {
    line("  " + label + Units.padding(label, LABEL_WIDTH) + " " + content);
  }

  private void line(String line) {
    text.append(Texts.printable(line)).append('\n');
  }
}
