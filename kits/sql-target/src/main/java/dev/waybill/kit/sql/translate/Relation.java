package dev.waybill.kit.sql.translate;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table, a view or a subquery, as a translation sees it.
 *
 * @param sql what names it in the target; empty where its columns need no qualifier
 */
public record Relation(String sql, List<Attribute> attributes) {

  /**
   * A column.
   *
   * @param name the source's
   * @param caseBlind whether the source compares it without regard to letter case
   */
  public record Attribute(String name, String targetName, ValueKind kind, boolean caseBlind) {}

  @Nullable Attribute find(String name) {
    return Stream.concat(
            attributes.stream().filter(each -> each.name().equals(name)),
            attributes.stream().filter(each -> each.name().equalsIgnoreCase(name)))
        .findFirst()
        .orElse(null);
  }
}
