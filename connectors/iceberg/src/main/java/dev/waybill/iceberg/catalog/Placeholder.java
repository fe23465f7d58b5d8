package dev.waybill.iceberg.catalog;

import java.util.Map;
import java.util.Set;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;

/**
 * A new table that waits, empty, for a commit of several tables, as catalogs create none in a
 * transaction. A load that is killed leaves it, so loads take it for no table at all.
 */
public final class Placeholder {
  private static final String MARK = "waybill.placeholder";

  private Placeholder() {}

  /** Once any writer has given it a snapshot, it is a table like others. */
  public static boolean is(Table table) {
    return table.properties().containsKey(MARK) && !table.snapshots().iterator().hasNext();
  }

  public static void mark(BaseTransaction staged) {
    staged.updateProperties().set(MARK, "true").commit();
  }

  public static void unmark(BaseTransaction draft) {
    if (draft.table().properties().containsKey(MARK)) {
      draft.updateProperties().remove(MARK).commit();
    }
  }

  /** Gives it a new definition. Dropping it instead could drop what a live load commits to it. */
  public static BaseTransaction redefine(
      BaseTransaction draft, Schema schema, PartitionSpec spec, Map<String, String> properties) {
    TableOperations operations = ((HasTableOperations) draft.table()).operations();
    TableMetadata old = operations.current();
    operations.commit(
        old,
        TableMetadata.buildFrom(old)
            .removeProperties(Set.of(TableProperties.COMMENT))
            .build()
            .buildReplacement(schema, spec, SortOrder.unsorted(), old.location(), properties));
    return draft;
  }
}
