package dev.waybill.ducklake;

import static dev.waybill.engine.resume.Fields.list;

import dev.waybill.engine.resume.Fields;
import dev.waybill.engine.resume.Notes;
import java.util.List;

/**
 * Stands for the column ids and the partitioning that a kept part's files follow. It is stored with
 * the part, so no word here may change.
 */
final class LayoutDigest {
  private LayoutDigest() {}

  static String of(LakeTable table) {
    return Notes.digest(
        list(
            List.of(
                Long.toString(table.id()),
                list(table.fields(), LayoutDigest::spell),
                new Fields("Partitioning")
                    .add("id", table.partitioning().id())
                    .add("keys", list(table.partitioning().keys(), LayoutDigest::spell))
                    .text())));
  }

  private static String spell(Field field) {
    return new Fields("Field")
        .add("id", field.id())
        .add("order", field.order())
        .add("name", field.name())
        .add("typeName", field.typeName())
        .add("nullable", field.nullable())
        .add(
            "defaults",
            new Fields("Defaults")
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
    return new Fields("Key").add("column", key.column()).add("transform", key.transform()).text();
  }
}
