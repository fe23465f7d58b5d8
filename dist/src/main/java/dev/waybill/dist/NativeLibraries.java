package dev.waybill.dist;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * Takes this platform's native libraries out of their jars. Left to themselves, DuckDB, Arrow,
 * SQLite and zstd each copy theirs into the temporary folder at every start, as they still do on
 * other platforms.
 */
public final class NativeLibraries {
  private NativeLibraries() {}

  /** Takes the {@code lib} folder of a fresh installation. */
  public static void main(String[] arguments) throws IOException {
    Path lib = Path.of(arguments[0]);
    Path folder = Files.createDirectory(lib.resolve("native"));
    boolean mac = System.getProperty("os.name").startsWith("Mac");
    boolean arm = System.getProperty("os.arch").equals("aarch64");

    try (FileSystem jar = FileSystems.newFileSystem(only(lib, "arrow-c-data-*.jar"))) {
      String name = System.mapLibraryName("arrow_cdata_jni");
      Files.copy(
          jar.getPath("arrow_cdata_jni", arm ? "aarch_64" : "x86_64", name), folder.resolve(name));
    }
    try (FileSystem jar = FileSystems.newFileSystem(only(lib, "zstd-jni-*.jar"))) {
      Path library =
          only(
              jar.getPath(mac ? "darwin" : "linux", arm ? "aarch64" : mac ? "x86_64" : "amd64"),
              "libzstd-jni*");
      Files.copy(library, folder.resolve(String.valueOf(library.getFileName())));
    }
    try (FileSystem jar = FileSystems.newFileSystem(only(lib, "sqlite-jdbc-*.jar"))) {
      String name = System.mapLibraryName("sqlitejdbc");
      Files.copy(
          jar.getPath("org/sqlite/native", mac ? "Mac" : "Linux", arm ? "aarch64" : "x86_64", name),
          folder.resolve(name));
    }
    // DuckDB looks beside its jar, but only for a library that is not inside. Spark sends its
    // executors nothing but jars, so the library also gets a jar of its own.
    String name = "libduckdb_java.so_" + (mac ? "macos_" : "linux_") + (arm ? "arm64" : "amd64");
    try (FileSystem jar = FileSystems.newFileSystem(only(lib, "duckdb_jdbc-*.jar"));
        FileSystem own =
            FileSystems.newFileSystem(folder.resolve("duckdb_jdbc.jar"), Map.of("create", true))) {
      Files.copy(jar.getPath(name), lib.resolve(name));
      Files.move(jar.getPath(name), own.getPath(name));
    }
  }

  private static Path only(Path folder, String glob) throws IOException {
    try (DirectoryStream<Path> matches = Files.newDirectoryStream(folder, glob)) {
      return matches.iterator().next();
    }
  }
}
