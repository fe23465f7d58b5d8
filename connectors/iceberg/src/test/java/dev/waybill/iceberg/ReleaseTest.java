package dev.waybill.iceberg;

import dev.waybill.testkit.ReleaseFixture;
import dev.waybill.testkit.ReleaseSuite;
import dev.waybill.testkit.storage.S3Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.junit.jupiter.api.AfterEach;

class ReleaseTest extends ReleaseSuite {
  private S3Server server;
  private S3Server.Bucket bucket;
  private TestCatalog catalog;

  ReleaseTest() {
    super("iceberg");
  }

  @Override
  protected String restore() throws IOException {
    // The manifests name their bucket, which is the first of a new server.
    server = S3Server.over(Files.createDirectory(fixture.path("store")));
    bucket = server.newBucket();
    Path objects = fixture.path("bucket");
    for (Path file : ReleaseFixture.filesIn(objects)) {
      bucket.put(objects.relativize(file).toString(), file);
    }
    catalog = TestCatalog.in(bucket);
    catalog.backend.createNamespace(Namespace.of("default"));
    for (String table : List.of("orders", "events", "drops", "stock")) {
      String name = "metadata/00000-%s.metadata.json".formatted(table);
      try (InMemoryFileIO catalogsFiles = new InMemoryFileIO()) {
        catalogsFiles.addFile(name, Files.readAllBytes(fixture.path(table + ".metadata.json")));
      }
      catalog.backend.registerTable(TableIdentifier.of("default", table), name);
    }
    return catalog.location();
  }

  @Override
  protected boolean merges() {
    return false;
  }

  @AfterEach
  void stopStore() {
    bucket.close();
    server.close();
  }

  @Override
  protected List<String> values(String table) {
    return catalog.values(table, "v");
  }
}
