package dev.waybill.ducklake.read;

import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.analysis.ColumnPredicate;
import dev.waybill.sql.analysis.ColumnPredicates;
import dev.waybill.sql.analysis.QueryNames;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The tables and views of a lake that a query may read: those it names, and those its views name.
 */
final class QueryDependencies {
  private final LakeMetadata metadata;
  private final Set<LakeTable> tables = new LinkedHashSet<>();
  private final Set<LakeTable> throughViews = new HashSet<>();
  private final Set<LakeMetadata.StoredView> views = new LinkedHashSet<>();
  private final DuckDb duckDb;
  private final QueryNames own;
  private final boolean lists;

  QueryDependencies(String sql, LakeMetadata metadata, DuckDb duckDb) {
    this.metadata = metadata;
    this.duckDb = duckDb;
    own = QueryNames.in(sql, duckDb);
    lists = own.listsTables();
    visit(own, false);
  }

  private void visit(QueryNames names, boolean inView) {
    for (LakeTable table : metadata.tables()) {
      if (names.mayRead(table.name().name())) {
        tables.add(table);
        if (inView) {
          throughViews.add(table);
        }
      }
    }
    for (LakeMetadata.StoredView view : metadata.views()) {
      if (names.mayRead(view.name().name()) && views.add(view)) {
        visit(QueryNames.in(view.sql(), duckDb), true);
      }
    }
  }

  boolean isEmpty() {
    return tables.isEmpty() && views.isEmpty() && !(lists && !metadata.tables().isEmpty());
  }

  Set<LakeTable> tables() {
    return tables;
  }

  Set<LakeMetadata.StoredView> views() {
    return views;
  }

  /** Whether the query may ask which tables there are, or name one inside a text. */
  boolean listsTables() {
    return lists;
  }

  /** What all the rows that the query wants of a table meet, as far as its own words tell. */
  List<ColumnPredicate> predicatesOn(LakeTable table) {
    return lists || throughViews.contains(table)
        ? List.of()
        : ColumnPredicates.ofQuery(own, table.name().name(), table.columns());
  }
}
