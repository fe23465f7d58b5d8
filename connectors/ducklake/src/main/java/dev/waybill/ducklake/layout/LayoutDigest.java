package dev.waybill.ducklake.layout;

import static dev.waybill.api.run.DigestText.list;

import dev.waybill.api.run.DigestText;
import dev.waybill.ducklake.metadata.LakeField;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.ducklake.metadata.Partitioning;
import java.util.List;

/**
 * Stands for the column ids and the partitioning that a kept split's files follow. It is stored
 * with the split, so no word here may change.
 */
final class LayoutDigest {
  private LayoutDigest() {}

  static String of(LakeTable table) {
    return DigestText.digest(
        list(
            List.of(
                Long.toString(table.id()),
                list(table.fields(), LayoutDigest::spell),
                new DigestText("Partitioning")
                    .add("id", table.partitioning().id())
                    .add("keys", list(table.partitioning().keys(), LayoutDigest::spell))
                    .text())));
  }

  private static String spell(LakeField field) {
    return new DigestText("Field")
        .add("id", field.id())
        .add("order", field.order())
        .add("name", field.name())
        .add("typeName", field.typeName())
        .add("nullable", field.nullable())
        .add(
            "defaults",
            new DigestText("Defaults")
                .add("initial", field.defaults().initial())
                .add("value", field.defaults().value())
                .add("kind", field.defaults().kind())
                .add("dialect", field.defaults().dialect())
                .text())
        .add("comment", field.comment())
        .add("children", list(field.children(), LayoutDigest::spell))
        .text();
  }

  private static String spell(Partitioning.Key key) {
    return new DigestText("Key")
        .add("column", key.column())
        .add("transform", key.transform())
        .text();
  }
}
