package dev.waybill.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.Cancellation;
import dev.waybill.api.Location;
import dev.waybill.api.TableName;
import dev.waybill.api.run.DigestText;
import dev.waybill.api.run.ScratchSpace;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.StoreUrl;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.files.disk.Disk;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.testkit.Judge;
import dev.waybill.testkit.TestTarget;
import dev.waybill.testkit.storage.S3Server;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The folder {@code out/} of a bucket, read by copying its files and through plain JDBC. */
final class BucketFolder implements TestTarget {
  private final S3Server.Bucket bucket;
  private final Path scratch;

  BucketFolder(S3Server.Bucket bucket, Path scratch) {
    this.bucket = bucket;
    this.scratch = scratch;
  }

  @Override
  public String location() {
    return bucket.url("out/");
  }

  @Override
  public void execute(String sql) {
    Judge.query(sql);
  }

  @Override
  public List<String> tables() {
    return bucket.keys().stream().map(key -> key.split("/", -1)[1]).distinct().toList();
  }

  List<String> files(String table) {
    return bucket.keys().stream()
        .filter(
            key ->
                URLDecoder.decode(key, UTF_8).startsWith("out/" + table + "/")
                    && key.endsWith(".parquet"))
        .toList();
  }

  Path download(String key) {
    try {
      return Files.write(Files.createTempFile(scratch, "copy", ".parquet"), bucket.get(key));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public List<@Nullable String> values(TableName table, String column, DataType type) {
    String files =
        files(table.name()).stream().map(key -> "'" + download(key) + "'").collect(joining(", "));
    return Judge.query(
        "SELECT %s%s::VARCHAR FROM read_parquet([%s], union_by_name = true) ORDER BY id"
            .formatted(
                DuckDbSql.identifier(column), type.kind().isNested() ? "::JSON" : "", files));
  }

  @Override
  public void drop(String table) {
    try (ObjectStore store =
        ObjectStore.open(StoreUrl.parse(Location.of(bucket.url(""))), new Cancellation())) {
      bucket.keys().stream()
          .filter(key -> key.startsWith("out/" + table + "/"))
          .forEach(store::delete);
    }
  }

  @Override
  public void renameColumn(String table, String from, String to) {
    String key = files(table).get(0);
    Path renamed = scratch.resolve("renamed.parquet");
    execute(
        "COPY (SELECT * RENAME (%s AS %s) FROM '%s') TO '%s'"
            .formatted(from, to, download(key), renamed));
    try {
      bucket.put(key, renamed);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public List<String> leftovers() {
    return Stream.concat(
            kept().stream().map(Disk::name),
            bucket.keys().stream().filter(key -> key.startsWith("out/_")))
        .toList();
  }

  void removeKeptSplits() {
    kept().forEach(ScratchSpace::deleteQuietly);
  }

  /** The splits are kept in the usual folder for temporary files, which other tests share. */
  private List<Path> kept() {
    String prefix =
        ".waybill-kept-"
            + DigestText.digest(
                "%s s3://%s/out/ %s null"
                    .formatted(
                        System.getProperty("user.name"), bucket.name(), bucket.proxy().endpoint()));
    try {
      return Disk.children(Path.of(System.getProperty("java.io.tmpdir"))).stream()
          .filter(path -> Disk.name(path).startsWith(prefix))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public boolean refuses(DataType type, String value) {
    return (type.kind() == TypeKind.HUGEINT || type.kind() == TypeKind.UHUGEINT)
        && value.replace("-", "").length() > DataType.MAX_DECIMAL_PRECISION;
  }
}
