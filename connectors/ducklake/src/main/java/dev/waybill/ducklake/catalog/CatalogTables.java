package dev.waybill.ducklake.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The tables of a DuckLake 1.0 catalog. Other writers insert by position, so the order is fixed.
 */
public final class CatalogTables {
  private static final String SPAN = "begin_snapshot end_snapshot";
  private static final String PATH = "path:text path_is_relative:flag";
  private static final String BOUNDS = "min_value:text max_value:text";
  private static final String FILE_STATS =
      "column_size_bytes value_count null_count " + BOUNDS + " contains_nan:flag extra_stats:text";

  /** A table's name, then its columns, which are numbers unless marked. */
  private static final List<String> DEFINITIONS =
      List.of(
          "metadata key:required value:required scope:text scope_id",
          "snapshot snapshot_id:key snapshot_time:time schema_version next_catalog_id next_file_id",
          "snapshot_changes snapshot_id:key changes_made:text author:text commit_message:text commit_extra_info:text",
          "schema schema_id:key schema_uuid:uuid " + SPAN + " schema_name:text " + PATH,
          "table table_id table_uuid:uuid " + SPAN + " schema_id table_name:text " + PATH,
          "view view_id view_uuid:uuid "
              + SPAN
              + " schema_id view_name:text dialect:text sql:text column_aliases:text",
          "tag object_id " + SPAN + " key:text value:text",
          "column_tag table_id column_id " + SPAN + " key:text value:text",
          "column column_id "
              + SPAN
              + " table_id column_order column_name:text column_type:text initial_default:text default_value:text nulls_allowed:flag parent_column default_value_type:text default_value_dialect:text",
          "data_file data_file_id:key table_id "
              + SPAN
              + " file_order "
              + PATH
              + " file_format:text record_count file_size_bytes footer_size row_id_start partition_id encryption_key:text mapping_id partial_max",
          "delete_file delete_file_id:key table_id "
              + SPAN
              + " data_file_id "
              + PATH
              + " format:text delete_count file_size_bytes footer_size encryption_key:text partial_max",
          "file_column_stats data_file_id table_id column_id " + FILE_STATS,
          "file_variant_stats data_file_id table_id column_id variant_path:text shredded_type:text "
              + FILE_STATS,
          "table_stats table_id record_count next_row_id file_size_bytes",
          "table_column_stats table_id column_id contains_null:flag contains_nan:flag "
              + BOUNDS
              + " extra_stats:text",
          "partition_info partition_id table_id " + SPAN,
          "partition_column partition_id table_id partition_key_index column_id transform:text",
          "file_partition_value data_file_id table_id partition_key_index partition_value:text",
          "files_scheduled_for_deletion data_file_id " + PATH + " schedule_start:time",
          "inlined_data_tables table_id table_name:text schema_version",
          "column_mapping mapping_id table_id type:text",
          "name_mapping mapping_id column_id source_name:text target_field_id parent_column is_partition:flag",
          "schema_versions begin_snapshot schema_version table_id",
          "macro schema_id macro_id macro_name:text " + SPAN,
          "macro_impl macro_id impl_id dialect:text sql:text type:text",
          "macro_parameters macro_id impl_id column_id parameter_name:text parameter_type:text default_value:text default_value_type:text",
          "sort_info sort_id table_id " + SPAN,
          "sort_expression sort_id table_id sort_key_index expression:text dialect:text sort_direction:text null_order:text");

  private static final Map<String, List<String>> COLUMNS = new LinkedHashMap<>();

  static {
    for (String definition : DEFINITIONS) {
      List<String> words = List.of(definition.split(" ", -1));
      COLUMNS.put(words.get(0), words.subList(1, words.size()));
    }
  }

  private CatalogTables() {}

  public static void create(CatalogTransaction catalog) {
    COLUMNS.forEach(
        (table, columns) ->
            catalog.execute(
                columns.stream()
                    .map(column -> name(column) + " " + type(column, catalog.dialect()))
                    .collect(joining(", ", "CREATE TABLE ducklake_" + table + " (", ")"))));
  }

  /** The start of an INSERT. It names the columns, as version 1.1 has more. */
  static String insertInto(String table) {
    return requireNonNull(COLUMNS.get(table)).stream()
        .map(CatalogTables::name)
        .collect(joining(", ", "INSERT INTO ducklake_" + table + " (", ") VALUES "));
  }

  private static String name(String column) {
    return CatalogDialect.name(column.split(":", -1)[0]);
  }

  private static String type(String column, CatalogDialect dialect) {
    boolean sqlite = dialect == CatalogDialect.SQLITE;
    return switch (column.substring(column.indexOf(':') + 1)) {
      case "text" -> "VARCHAR";
      case "required" -> "VARCHAR NOT NULL";
      case "key" -> "BIGINT PRIMARY KEY";
      case "flag" -> sqlite ? "BIGINT" : "BOOLEAN";
      case "uuid" -> sqlite ? "VARCHAR" : "UUID";
      case "time" -> sqlite ? "VARCHAR" : "TIMESTAMPTZ";
      default -> "BIGINT";
    };
  }
}
