package dev.waybill.engine;

import dev.waybill.api.target.ExistingColumn;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.api.type.UniqueNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells a source which existing column each of its own goes to, so that text is read straight into
 * that type, and text for a text column keeps its spelling. A column that {@code --select} or
 * {@code --where} computes with is left to inference instead.
 */
final class TargetTypeHints {
  private static final String NAME = "\"(?:[^\"]|\"\")+\"|[\\p{L}_][\\p{L}\\p{N}_]*";
  private static final Pattern TOKEN = Pattern.compile("'[^']*'|" + NAME + "|\\S");
  private static final Pattern IS_NAME = Pattern.compile(NAME);

  private TargetTypeHints() {}

  static Map<String, DataType> of(
      @Nullable ExistingTable table, @Nullable String select, @Nullable String where) {
    Map<String, DataType> existing = new HashMap<>();
    if (table != null) {
      for (ExistingColumn column : table.columns()) {
        if (column.type() != null) {
          existing.put(UniqueNames.fold(column.name()), column.type());
        }
      }
    }
    Map<String, DataType> hints = new HashMap<>();
    Map<String, DataType> named = new HashMap<>();
    List<String> computedWith = new ArrayList<>(where == null ? List.of() : tokens(where));
    for (List<String> item : items(select == null ? "*" : select)) {
      if (item.get(0).equals("*")) {
        hints.putAll(existing);
      }
      if (isPlainColumn(item)) {
        DataType type = existing.get(name(item.get(item.size() - 1)));
        if (type != null) {
          named.put(name(item.get(0)), type);
        }
      } else {
        computedWith.addAll(item);
      }
    }
    for (String token : computedWith) {
      hints.computeIfPresent(name(token), (column, type) -> keepIfText(type));
      named.computeIfPresent(name(token), (column, type) -> keepIfText(type));
    }
    hints.putAll(named);
    return hints;
  }

  private static @Nullable DataType keepIfText(DataType type) {
    return type.kind() == TypeKind.VARCHAR ? DataType.VARCHAR : null;
  }

  /** {@code a}, {@code a b} or {@code a AS b}. */
  private static boolean isPlainColumn(List<String> item) {
    return item.stream().allMatch(IS_NAME.asMatchPredicate())
        && (item.size() <= 2 || (item.size() == 3 && item.get(1).equalsIgnoreCase("as")));
  }

  private static List<List<String>> items(String select) {
    List<List<String>> items = new ArrayList<>(List.of(new ArrayList<>()));
    int depth = 0;
    for (String token : tokens(select)) {
      depth += ("([{".contains(token) ? 1 : 0) - (")]}".contains(token) ? 1 : 0);
      if (depth == 0 && token.equals(",")) {
        items.add(new ArrayList<>());
      } else {
        items.get(items.size() - 1).add(token);
      }
    }
    items.removeIf(List::isEmpty);
    return items;
  }

  private static List<String> tokens(String sql) {
    return TOKEN.matcher(sql).results().map(MatchResult::group).toList();
  }

  private static String name(String token) {
    return UniqueNames.fold(
        token.length() > 2 && token.startsWith("\"")
            ? token.substring(1, token.length() - 1).replace("\"\"", "\"")
            : token);
  }
}
