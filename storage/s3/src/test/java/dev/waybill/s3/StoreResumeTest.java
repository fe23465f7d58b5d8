package dev.waybill.s3;

import dev.waybill.api.run.DigestText;
import dev.waybill.api.run.ScratchSpace;
import dev.waybill.files.disk.Disk;
import dev.waybill.testkit.ResumeSuite;
import dev.waybill.testkit.storage.S3Server;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

final class StoreResumeTest extends ResumeSuite {
  private final S3Server.Bucket bucket = S3Server.shared().newBucket();
  @TempDir Path copies;

  @AfterEach
  void closeBucket() {
    bucket.close();
  }

  @Override
  protected BucketFolder target() {
    return new BucketFolder(bucket, copies);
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

  @AfterEach
  void removeKeptSplits() {
    kept().forEach(ScratchSpace::deleteQuietly);
  }

  @Override
  protected List<String> leftovers() {
    return Stream.concat(
            kept().stream().map(Disk::name),
            bucket.keys().stream().filter(key -> key.startsWith("out/_")))
        .toList();
  }

  @Override
  protected void renameColumn(String from, String to) {
    String key = target().files("t").get(0);
    Path renamed = copies.resolve("renamed.parquet");
    target()
        .execute(
            "COPY (SELECT * RENAME (%s AS %s) FROM '%s') TO '%s'"
                .formatted(from, to, target().download(key), renamed));
    try {
      bucket.put(key, renamed);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
