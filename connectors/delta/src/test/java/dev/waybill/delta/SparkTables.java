package dev.waybill.delta;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.options.LakeOptions;
import dev.waybill.testkit.DuckDbTestTarget;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test its own copy of tables that Spark wrote, and a DuckDB file to load them into. */
@Timeout(120)
abstract class SparkTables {
  @TempDir Path folder;

  /** Unpacks a table, into a folder whose name needs escaping in a URI. */
  final Path table(String name) {
    Path tables = folder.resolve("a 100%25 [b]#");
    try (ZipFile zip = new ZipFile("src/test/tables/tables.zip")) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        String path = entry.getName();
        if (!entry.isDirectory()
            && (path.startsWith(name + "/") || path.equals("expected/" + name + ".parquet"))) {
          Path file = (path.startsWith("expected/") ? folder : tables).resolve(path);
          Files.createDirectories(file.getParent());
          Files.copy(zip.getInputStream(entry), file);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return tables.resolve(name);
  }

  static Path commit(Path table, int version) {
    return table.resolve(String.format(Locale.ROOT, "_delta_log/%020d.json", version));
  }

  static List<Path> files(Path table, String ending) throws IOException {
    try (Stream<Path> all = Files.walk(table)) {
      return all.filter(Files::isRegularFile)
          .filter(file -> file.toString().endsWith(ending))
          .sorted()
          .toList();
    }
  }

  final DuckDbTestTarget copy() {
    return new DuckDbTestTarget(folder.resolve("copy.duckdb"));
  }

  final Load load(Object table) {
    return Load.from("delta:" + table).to(copy().location()).mode(Mode.REPLACE).jobs(2);
  }

  final Load load(Object table, String at) {
    return load(table).lakeOptions(new LakeOptions(null, null, null, at));
  }

  /** Runs a load, and returns its ids in the order in which they arrived. */
  final String ids(Load load) {
    load.table("t").allowEmpty().run();
    return String.join(" ", copy().query("SELECT id FROM t"));
  }

  /** Compares names, types and values with what Spark reads. */
  final void assertAsSparkReads(String table) {
    String expected = "'" + folder.resolve("expected/" + table + ".parquet") + "'";
    for (String query :
        List.of(
            "SELECT column_name || ' ' || column_type FROM (DESCRIBE FROM %s)",
            "SELECT CAST(whole AS VARCHAR) FROM %s AS whole ORDER BY id")) {
      assertThat(copy().query(query.formatted('"' + table + '"')))
          .isEqualTo(copy().query(query.formatted(expected)));
    }
  }

  final void assertRefused(Load load, ErrorCode code, String... words) {
    assertThatThrownBy(load::run)
        .hasMessageContainingAll(words)
        .hasMessageNotContaining(LogFiles.ROOT)
        .isInstanceOfSatisfying(LoadException.class, e -> assertThat(e.code()).isEqualTo(code));
  }
}
