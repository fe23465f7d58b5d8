package dev.waybill.kit.sql.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.Deletes;
import dev.waybill.api.TableName;
import dev.waybill.api.target.TableDefinition;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.target.Write;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import java.util.List;
import org.junit.jupiter.api.Test;

class TableWorkTest {
  private static TableWork newTable(List<String> mergeKey, List<String> primaryKey) {
    List<Column> columns =
        List.of(Column.of("a", DataType.BIGINT), Column.of("b", DataType.BIGINT));
    return TableWork.of(
        new TableRequest(
            new TableName(null, "t"),
            new TableDefinition(columns, primaryKey, null),
            new Write.Merge(mergeKey, null, false, Write.Merge.OnChange.UPDATE, Deletes.KEEP),
            null,
            List.of(),
            false));
  }

  @Test
  void aMergeThatCreatesItsTableIndexesTheKeyUnlessThePrimaryKeyFindsTheRow() {
    assertThat(newTable(List.of("a"), List.of()).newIndex()).containsExactly("a");
    assertThat(newTable(List.of("b"), List.of("a", "b")).newIndex()).containsExactly("b");
    assertThat(newTable(List.of("a", "b"), List.of("b")).newIndex()).isEmpty();
  }
}
