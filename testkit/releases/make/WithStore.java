package dev.waybill.iceberg;

import dev.waybill.testkit.storage.FaultProxy;
import dev.waybill.testkit.storage.S3Server;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.TableMetadataParser;

/**
 * {@code FOLDER REQUEST COMMAND...}: runs a command with a bucket's URL for the word STORE, and an
 * Iceberg catalog in $CATALOG. The bucket and each table's metadata are kept in the folder. A
 * request to the bucket that matches the pattern REQUEST is not served, and kills the command.
 */
public class WithStore {
  public static void main(String[] arguments) throws Exception {
    Path folder = Path.of(arguments[0]);
    S3Server.Bucket bucket = S3Server.shared().newBucket();
    TestCatalog catalog = TestCatalog.in(bucket);
    Path objects = Files.createDirectories(folder.resolve("bucket"));
    for (Path file : Files.walk(objects).filter(Files::isRegularFile).toList()) {
      bucket.put(objects.relativize(file).toString(), file);
      Files.delete(file);
    }
    ProcessBuilder builder =
        new ProcessBuilder(
            Stream.of(arguments)
                .skip(2)
                .map(word -> word.equals("STORE") ? bucket.url("lake/") : word)
                .toList());
    builder.environment().put("CATALOG", catalog.location());
    Process command = builder.inheritIO().start();
    bucket.proxy().before(arguments[1], 1, command::destroyForcibly);
    bucket.proxy().answer(arguments[1], FaultProxy.ALWAYS, 503);
    int status = command.waitFor();
    for (String key : bucket.keys()) {
      Path file = objects.resolve(key);
      Files.createDirectories(file.getParent());
      Files.write(file, bucket.get(key));
    }
    for (String table : catalog.tables()) {
      Files.writeString(
          folder.resolve(table + ".metadata.json"),
          TableMetadataParser.toJson(((BaseTable) catalog.table(table)).operations().current()));
    }
    System.exit(status);
  }
}
