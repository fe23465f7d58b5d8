package dev.waybill.ducklake.read;

import static dev.waybill.api.type.UniqueNames.fold;

import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.sql.analysis.SqlTokens;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The tables and views of a lake that a query may read: those it names, and those its views name.
 */
final class QueryDependencies {
  private final LakeMetadata metadata;
  private final Set<LakeTable> tables = new LinkedHashSet<>();
  private final Set<LakeTable> throughViews = new HashSet<>();
  private final Set<LakeMetadata.StoredView> views = new LinkedHashSet<>();
  private final boolean lists;

  QueryDependencies(String sql, LakeMetadata metadata) {
    this.metadata = metadata;
    Set<String> words = words(sql);
    lists =
        words.stream()
            .anyMatch(word -> word.matches("show|describe|query|information_schema|duckdb_\\w+"));
    visit(words, false);
  }

  private static Set<String> words(String sql) {
    return new SqlTokens(sql)
        .all().stream().map(token -> fold(token.unquoted())).collect(Collectors.toSet());
  }

  private void visit(Set<String> words, boolean inView) {
    for (LakeTable table : metadata.tables()) {
      if (words.contains(fold(table.name().name()))) {
        tables.add(table);
        if (inView) {
          throughViews.add(table);
        }
      }
    }
    for (LakeMetadata.StoredView view : metadata.views()) {
      if (words.contains(fold(view.name().name())) && views.add(view)) {
        visit(words(view.sql()), true);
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

  /** Whether all uses of a table are in the query's own words. */
  boolean isDirect(LakeTable table) {
    return !lists && !throughViews.contains(table);
  }
}
