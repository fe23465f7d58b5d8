package dev.waybill.engine.plan;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.target.Target;
import java.util.List;

/** Keeps apart the rows of tables that inherit from each other. */
public final class ChildTables {
  private ChildTables() {}

  /** The tables whose rows a source reads with one of its tables. */
  public static List<TableName> readWith(Source source, SourceName table) {
    return source.tables().stream()
        .filter(each -> each.name().equals(table))
        .flatMap(each -> each.childTables().stream())
        .toList();
  }

  /**
   * Refuses to put a child's rows into its parent where the target has that child too. The parent
   * would then show them twice, and emptying the child would lose its own columns.
   *
   * @param names in the target, of each of the sources
   */
  static void requireApart(List<SourceTable> sources, List<TableName> names, Target target) {
    for (int i = 0; i < sources.size(); i++) {
      List<TableName> read = sources.get(i).childTables();
      if (read.isEmpty()) {
        continue;
      }
      List<TableName> kept = target.childTables(names.get(i));
      List<TableName> both =
          read.stream()
              .filter(
                  child -> kept.stream().anyMatch(own -> own.name().equalsIgnoreCase(child.name())))
              .toList();
      if (!both.isEmpty()) {
        throw new LoadException(
            ErrorCode.INVALID_OPTION,
            "%s is read with the rows of %s that the target keeps apart too; add %s to load each table's own rows, or %s to load only the parent's"
                .formatted(
                    sources.get(i).name().description(),
                    Texts.count(both.size(), "child table"),
                    options("--from-table", both),
                    options("--exclude", both)));
      }
    }
  }

  private static String options(String option, List<TableName> tables) {
    return Texts.printable(
        String.join(
            " ",
            tables.stream()
                .map(table -> option + " '" + table.toString().replace("'", "'\\''") + "'")
                .toList()));
  }
}
