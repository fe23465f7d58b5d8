package dev.waybill.engine.plan;

import static java.util.stream.Collectors.toSet;

import dev.waybill.api.Texts;
import dev.waybill.api.target.ColumnChange;
import dev.waybill.api.target.ExistingColumn;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.CommonType;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.api.type.UniqueNames;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * {@code --evolve} for one table. New columns are added at once. A column is widened, or takes
 * NULL, only once a value has not fitted it, since a source's type often has more room than its
 * values need.
 */
public final class Evolution implements Serializable {
  /** A value did not fit its column; the load starts again with that column changed. */
  public static final class TooNarrowException extends RuntimeException {
    /** See {@link Evolution#need}. */
    public final String need;

    TooNarrowException(String need) {
      super(null, null, false, false);
      this.need = need;
    }
  }

  private static final String FOR_NULL = "\0NULL";

  private final Set<String> needs = new HashSet<>();
  private final Set<String> settled = new HashSet<>();

  /** The columns that become text, and so keep the spelling of a file's values. */
  private final Set<String> texts = new HashSet<>();

  /** Lists that their source now gives as text. A sync then writes all their values anew. */
  private final Set<String> listsAsText = new HashSet<>();

  /** Names what a column needs: to take NULL, or to be wider. {@code --resume} stores it. */
  static String need(String column, boolean forNull) {
    return forNull ? column + FOR_NULL : column;
  }

  /** Throws {@link TooNarrowException} unless the column has had its chance to meet a need. */
  public synchronized void noteRefusal(String need) {
    if (!settled.contains(UniqueNames.fold(need))) {
      needs.add(UniqueNames.fold(need));
      throw new TooNarrowException(need);
    }
  }

  /** Takes over what an earlier run of the same load has found out. */
  synchronized void knowTooNarrow(List<String> known) {
    known.forEach(need -> needs.add(UniqueNames.fold(need)));
  }

  /**
   * Has each column follow that its source declares as text or as DOUBLE, whatever its values are
   * today. They may fit the old type, and yet not stay the same in it.
   */
  synchronized void followDeclared(ExistingTable table, List<Column> columns) {
    Map<String, TypeKind> declared = new HashMap<>();
    columns.forEach(column -> declared.put(UniqueNames.fold(column.name()), column.type().kind()));
    for (ExistingColumn old : table.columns()) {
      String name = UniqueNames.fold(old.name());
      TypeKind given = declared.get(name);
      TypeKind held = old.type() == null ? null : old.type().kind();
      boolean differs =
          given == TypeKind.VARCHAR
              ? held != given
              : given == TypeKind.DOUBLE && held == TypeKind.FLOAT;
      if (differs && held == TypeKind.LIST) {
        listsAsText.add(name);
      }
      if (differs && !settled.contains(name)) {
        needs.add(name);
      }
    }
  }

  /** The table as its source should see it: a column that may widen does not dictate a type. */
  synchronized ExistingTable loosened(ExistingTable table) {
    return new ExistingTable(
        table.name(), table.columns().stream().map(this::loosened).toList(), table.primaryKey());
  }

  private ExistingColumn loosened(ExistingColumn column) {
    DataType type = column.type();
    String name = UniqueNames.fold(column.name());
    if (type == null || !needs.contains(name)) {
      return column;
    }
    boolean isText = type.kind() == TypeKind.VARCHAR || texts.contains(name);
    return new ExistingColumn(
        column.name(), column.typeName(), isText ? DataType.VARCHAR : null, column.filling());
  }

  /**
   * The changes that let a table take these columns, which bear their names in the target.
   *
   * @param follows whether the table gives up a NOT NULL or a kind of type. If not, such values are
   *     bad rows
   * @param allFit tells whether each stored value of a column stays the same in a type
   * @return null if the source must plan again with other hints
   */
  synchronized @Nullable List<ColumnChange> changes(
      ExistingTable table,
      List<Column> columns,
      boolean follows,
      BiPredicate<ExistingColumn, DataType> allFit) {
    Map<String, ExistingColumn> existing =
        table.columns().stream().collect(Collectors.toMap(ExistingColumn::name, column -> column));
    List<ColumnChange> changes = new ArrayList<>();
    Set<String> met = new HashSet<>();
    boolean newText = false;
    for (Column column : columns) {
      ExistingColumn old = existing.get(column.name());
      String name = UniqueNames.fold(column.name());
      String forNull = UniqueNames.fold(need(name, true));
      if (old == null) {
        changes.add(new ColumnChange(ColumnChange.Kind.ADD, column.name(), column.type()));
        continue;
      }
      if (follows && needs.contains(forNull) && !table.primaryKey().contains(old.name())) {
        changes.add(new ColumnChange(ColumnChange.Kind.ALLOW_NULL, column.name(), column.type()));
        met.add(forNull);
      }
      DataType wider =
          listsAsText.contains(name)
              ? DataType.VARCHAR
              : needs.contains(name) ? widened(old, column.type(), follows, allFit) : null;
      if (wider != null) {
        changes.add(new ColumnChange(ColumnChange.Kind.WIDEN, column.name(), wider));
        met.add(name);
        newText |=
            wider.kind() == TypeKind.VARCHAR
                && column.type().kind() != TypeKind.VARCHAR
                && texts.add(name);
      }
    }
    settled.addAll(needs);
    return needs.retainAll(met) || newText ? null : changes;
  }

  private static @Nullable DataType widened(
      ExistingColumn old,
      DataType source,
      boolean toText,
      BiPredicate<ExistingColumn, DataType> allFit) {
    DataType held = old.type();
    if (held == null) {
      return toText && source.kind() == TypeKind.VARCHAR ? DataType.VARCHAR : null;
    }
    DataType wider = CommonType.widened(held, source, toText);
    if (wider == null
        || !(wider.kind().isNumber() || wider.kind().hasDate())
        || wider.holds(held)
        || allFit.test(old, wider)) {
      return wider;
    }
    return toText ? DataType.VARCHAR : null;
  }

  /** The NOT NULL columns that the source no longer has, which stay and take NULL. */
  static List<ColumnChange> dropped(ExistingTable table, List<ExistingColumn> lacking) {
    return lacking.stream()
        .filter(column -> !table.primaryKey().contains(column.name()))
        .map(
            column ->
                new ColumnChange(
                    ColumnChange.Kind.ALLOW_NULL,
                    column.name(),
                    AbsentValues.columnFor(column).type()))
        .toList();
  }

  /** The table once some of its columns take NULL. */
  static ExistingTable allowingNull(ExistingTable table, List<ColumnChange> changes) {
    Set<String> names = changes.stream().map(ColumnChange::column).collect(toSet());
    return new ExistingTable(
        table.name(),
        table.columns().stream()
            .map(
                column ->
                    names.contains(column.name())
                        ? new ExistingColumn(
                            column.name(),
                            column.typeName(),
                            column.type(),
                            ExistingColumn.Filling.OPTIONAL)
                        : column)
            .toList(),
        table.primaryKey());
  }

  static String describe(ColumnChange change) {
    return "column %s %s"
        .formatted(
            Texts.quote(change.column()),
            switch (change.kind()) {
              case ADD -> "is added";
              case WIDEN -> "is widened to " + change.type();
              case ALLOW_NULL -> "takes NULL from now on";
            });
  }
}
