package dev.waybill.cli.output;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.ducklake.Lake;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** What {@code waybill lake} prints: aligned lines, or JSON with the same names. */
public final class LakeListings {
  private static final ObjectMapper JSON = new ObjectMapper();

  private LakeListings() {}

  public static String snapshots(List<Lake.Snapshot> snapshots, boolean json) {
    ArrayNode rows = JSON.createArrayNode();
    snapshots.forEach(
        each ->
            rows.addObject()
                .put("snapshot", each.id())
                .put("time", each.time().toString())
                .put("author", each.author())
                .put("message", each.message())
                .put("changes", each.changes()));
    return listing(rows, json);
  }

  public static String tables(List<Lake.Table> tables, boolean json) {
    ArrayNode rows = JSON.createArrayNode();
    tables.forEach(
        each ->
            rows.addObject()
                .put("table", each.name().toString())
                .put("rows", each.rows())
                .put("files", each.files())
                .put("bytes", each.bytes())
                .put("comment", each.comment()));
    return listing(rows, json);
  }

  public static String files(List<Lake.DataFile> files, boolean json) {
    ArrayNode rows = JSON.createArrayNode();
    files.forEach(
        each ->
            rows.addObject()
                .put("table", each.table().toString())
                .put("rows", each.rows())
                .put("bytes", each.bytes())
                .put("path", each.path())
                .put("delete_file", each.deleteFile()));
    return listing(rows, json);
  }

  public static String joined(Lake.Change change) {
    return "Snapshot %s: %s in %s joined %s"
        .formatted(
            change.snapshot(),
            Texts.count(change.rows(), "row"),
            Texts.count(change.files(), "file"),
            names(change));
  }

  public static String dropped(Lake.Change change, boolean dryRun) {
    return (dryRun ? "Would drop " : "Snapshot " + change.snapshot() + ": dropped ")
        + names(change);
  }

  public static String partitioned(Lake.Change change) {
    return "Snapshot %s: later loads into %s follow these keys%s"
        .formatted(
            change.snapshot(),
            names(change),
            change.files() == 0
                ? ""
                : ", and %s were written anew".formatted(Texts.count(change.rows(), "row")));
  }

  private static String names(Lake.Change change) {
    return change.tables().stream().map(TableName::toString).collect(joining(", "));
  }

  public static String json(Lake.Change change, boolean dryRun) {
    ObjectNode object =
        JSON.createObjectNode()
            .put("status", dryRun ? "dry_run" : "committed")
            .put("snapshot", change.snapshot())
            .put("files", change.files())
            .put("rows", change.rows());
    change.tables().stream().map(TableName::toString).forEach(object.putArray("tables")::add);
    change.notices().forEach(object.putArray("notices")::add);
    return Texts.printable(object.toString()) + "\n";
  }

  private static String listing(ArrayNode rows, boolean json) {
    if (json || rows.isEmpty()) {
      return json ? Texts.printable(rows.toString()) + "\n" : "";
    }
    List<String> header = rows.get(0).propertyStream().map(Map.Entry::getKey).toList();
    List<List<String>> lines = new ArrayList<>(List.of(header));
    rows.forEach(
        row ->
            lines.add(row.valueStream().map(value -> Texts.printable(value.asText(""))).toList()));
    List<Function<List<String>, String>> cells =
        IntStream.range(0, header.size())
            .<Function<List<String>, String>>mapToObj(column -> line -> line.get(column))
            .toList();
    return String.join("\n", TextWaybill.aligned(lines, cells)) + "\n";
  }
}
