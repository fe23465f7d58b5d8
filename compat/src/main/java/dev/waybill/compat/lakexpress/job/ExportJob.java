package dev.waybill.compat.lakexpress.job;

import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.compat.lakexpress.credentials.Credentials;
import dev.waybill.compat.lakexpress.credentials.CredentialsEntry;
import dev.waybill.compat.lakexpress.credentials.PublishTarget;
import dev.waybill.compat.lakexpress.credentials.Server;
import dev.waybill.compat.lakexpress.credentials.Storage;
import dev.waybill.compat.lakexpress.flags.Exit;
import dev.waybill.compat.lakexpress.flags.LakeXpressFlags;
import dev.waybill.files.disk.FolderNames;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a job's flags and their entries mean.
 *
 * @param storage without the sub-path
 * @param views whether files are published as views
 * @param streams for each table, unless it has an entry in {@code tableStreams}
 * @param largeTable the rows below which a table gets one stream
 * @param lag in seconds
 */
public record ExportJob(
    Server source,
    TableFilter filter,
    Storage storage,
    String subPath,
    String compression,
    int tablesAtOnce,
    int streams,
    long largeTable,
    List<TableStreams> tableStreams,
    List<IncrementalSpec> increments,
    long lag,
    @Nullable PublishTarget target,
    boolean views,
    PublishedNames naming,
    boolean continues) {

  /** Refuses whatever is wrong or lacking, and connects to no server. */
  public static ExportJob of(LakeXpressFlags flags, Credentials credentials) {
    if (flags.has("output_dir") == flags.has("target_storage_id")) {
      throw LakeXpressFlags.usage("give one of --output_dir and --target_storage_id");
    }
    for (String flag : List.of("method", "schema_pattern", "table_pattern")) {
      if (flags.has("publish_" + flag) && !flags.has("publish_target")) {
        throw LakeXpressFlags.usage("--publish_%s needs --publish_target".formatted(flag));
      }
    }
    Server source = source(flags, credentials);
    Storage storage =
        flags.has("output_dir")
            ? Storage.local(flags.required("output_dir"))
            : Storage.of(credentials.entry(flags.required("target_storage_id")));
    PublishTarget target =
        flags.has("publish_target")
            ? PublishTarget.of(credentials.entry(flags.required("publish_target")))
            : null;
    boolean external = flags.choice("publish_method", "external", "internal").equals("external");
    boolean lake = target != null && target.kind() == PublishTarget.Kind.DUCKLAKE;
    if (external
        && target != null
        && target.kind() == PublishTarget.Kind.MOTHERDUCK
        && !storage.isStore()) {
      throw Exit.CONFIGURATION.because(
          "a view in MotherDuck cannot read a folder of this machine; use --target_storage_id, or --publish_method internal");
    }
    if (flags.has("pk_constraints") && target != null && !external && !lake) {
      throw Exit.USAGE.because(
          "--pk_constraints is not supported, as Waybill gives published tables no keys; leave it out");
    }
    String subPath = subPath(flags);
    int tablesAtOnce = (int) flags.number("n_jobs", 1, 256, 1);
    return new ExportJob(
        source,
        TableFilter.of(flags),
        storage,
        subPath,
        flags.choice("compression_type", "zstd", "snappy", "gzip", "lz4", "none"),
        tablesAtOnce,
        TableStreams.ofDegree("--fastbcp_p", flags.text("fastbcp_p", "-" + tablesAtOnce)),
        flags.number("large_table_threshold", 0, Long.MAX_VALUE, 0),
        flags.items("fastbcp_table_config", ";").stream().map(TableStreams::parse).toList(),
        flags.all("incremental_table").stream().map(IncrementalSpec::parse).toList(),
        flags.number("incremental_safety_lag", 0, Integer.MAX_VALUE, 0),
        target,
        external && !lake,
        new PublishedNames(
            flags.text("publish_schema_pattern", external || lake ? "EXT_{schema}" : "{schema}"),
            flags.text("publish_table_pattern", "{table}"),
            source.url().database(),
            subPath),
        flags.choice("error_action", "fail", "continue").equals("continue"));
  }

  private static Server source(LakeXpressFlags flags, Credentials credentials) {
    CredentialsEntry entry = credentials.entry(flags.required("source_db_auth_id"));
    Server server = Server.of(entry);
    if (server == null) {
      throw entry.unsupported("a source", "postgres, mssql, mysql, mariadb or oracle");
    }
    return server.withDatabase(flags.text("source_db_name", server.url().database()));
  }

  private static String subPath(LakeXpressFlags flags) {
    String path = flags.text("sub_path", "").replace('\\', '/').replaceAll("^/+|/+$", "");
    if (!path.isEmpty()
        && !Arrays.stream(path.split("/", -1))
            .allMatch(folder -> folder.matches("[\\p{L}\\p{N}][\\p{L}\\p{N}_.= -]*"))) {
      throw Exit.USAGE.because(
          "--sub_path %s is no plain path; name folders of letters, digits, dots, dashes and underscores, as in staging/daily"
              .formatted(Texts.quote(path)));
    }
    return path;
  }

  /** The folder of the schemas. */
  public Storage root() {
    return storage.below(subPath);
  }

  public Storage folder(TableName table) {
    return root().below(FolderNames.of(table));
  }
}
