package dev.waybill.kit.file.stage;

import static dev.waybill.sql.DuckDbSql.identifier;

import dev.waybill.api.options.OutputOptions;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.files.write.ParquetLayout;
import dev.waybill.files.write.ParquetOptions;
import dev.waybill.files.write.ParquetWriter;
import dev.waybill.kit.file.table.FileLayout;
import dev.waybill.kit.file.table.StagedFile;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.RowRule;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * How a merge's rows wait: the load's columns in the table's types, and the marks of absent values.
 * As kept splits they are plain Parquet files, which the table never gets.
 */
record MergeLayout(TablePlan plan, FileLayout table) implements FileLayout {
  @Override
  public List<Column> columns() {
    Map<String, DataType> types = new HashMap<>();
    table.columns().forEach(column -> types.put(column.name(), column.type()));
    return plan.stagedColumns().stream()
        .map(each -> Column.of(each.name(), types.getOrDefault(each.name(), each.delivered())))
        .toList();
  }

  /** A value that is absent may be NULL here, as the stored one takes its place. */
  @Override
  public List<RowRule> rules(Column staged) {
    List<RowRule> rules = new ArrayList<>();
    for (Column column : table.columns()) {
      if (column.name().equals(staged.name())) {
        if (!column.nullable()) {
          String absent = FileMerge.isAbsent(plan, column.name(), "");
          String given = identifier(column.name()) + " IS NOT NULL";
          rules.add(
              new RowRule(
                  column.name(),
                  absent == null ? given : "(%s OR %s)".formatted(given, absent),
                  RowRule.NULL_REFUSED));
        }
        rules.addAll(table.rules(column));
      }
    }
    return rules;
  }

  @Override
  public List<StagedFile> write(String query, Path path, DuckDb connection) {
    ParquetWriter writer =
        new ParquetWriter(ParquetOptions.of(OutputOptions.DEFAULT), path.toString(), connection);
    return List.of(
        StagedFile.of(writer.writeOne(query, ParquetLayout.of(List.of(), List.of()), path)));
  }

  @Override
  public String digest() {
    return table.digest();
  }
}
