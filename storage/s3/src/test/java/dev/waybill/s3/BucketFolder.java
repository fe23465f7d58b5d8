package dev.waybill.s3;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.TableName;
import dev.waybill.api.type.DataType;
import dev.waybill.testkit.DuckDbTestTarget;
import dev.waybill.testkit.TestTarget;
import dev.waybill.testkit.storage.S3Server;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The folder {@code out/} of a bucket, read by copying its files and through plain JDBC. */
final class BucketFolder implements TestTarget {
  private final S3Server.Bucket bucket;
  private final Path scratch;
  private final DuckDbTestTarget duckDb = new DuckDbTestTarget(Path.of(":memory:"));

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
    duckDb.query(sql);
  }

  @Override
  public List<String> tables() {
    return bucket.keys().stream().map(key -> key.split("/", -1)[1]).distinct().toList();
  }

  List<String> files(String table) {
    return bucket.keys().stream()
        .filter(key -> key.matches("out/" + table + "/.*\\.parquet"))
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
    return duckDb.query(
        "SELECT %s::VARCHAR FROM read_parquet([%s], union_by_name = true) ORDER BY id"
            .formatted(column, files));
  }
}
