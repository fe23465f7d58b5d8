package dev.waybill.cli.setup;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/**
 * This platform's native libraries, taken out of their jars. Left to themselves, DuckDB, Arrow and
 * zstd each copy theirs into the temporary folder at every start.
 *
 * @param options the JVM options that point to them
 */
record NativeLibraries(List<Path> classPath, List<String> options) {
  private static final String DUCKDB_PREFIX = "libduckdb_java.so_";

  static NativeLibraries unpack(List<Path> jars, Path folder) throws IOException {
    boolean mac = System.getProperty("os.name").startsWith("Mac");
    boolean arm = System.getProperty("os.arch").equals("aarch64");
    String duckDb = DUCKDB_PREFIX + (mac ? "macos_" : "linux_") + (arm ? "arm64" : "amd64");
    String arrowFile = System.mapLibraryName("arrow_cdata_jni");
    String arrow = "arrow_cdata_jni/" + (arm ? "aarch_64/" : "x86_64/") + arrowFile;
    String zstd =
        (mac ? "darwin/" : "linux/")
            + (arm ? "aarch64" : mac ? "x86_64" : "amd64")
            + "/libzstd-jni";

    List<Path> classPath = new ArrayList<>(jars);
    List<String> options = new ArrayList<>();
    for (Path jar : jars) {
      try (ZipFile zip = new ZipFile(jar.toFile())) {
        for (ZipEntry entry : Collections.list(zip.entries())) {
          if (entry.getName().equals(duckDb)) {
            extract(zip, entry, folder.resolve(System.mapLibraryName("duckdb_java")));
            options.add("-Djava.library.path=" + folder);
            // DuckDB looks outside its jar only if the library is not inside.
            classPath.set(jars.indexOf(jar), withoutLibraries(zip, folder.resolve("duckdb.jar")));
          } else if (entry.getName().equals(arrow)) {
            extract(zip, entry, folder.resolve(arrowFile));
            options.add("-Darrow.cdata.library.path=" + folder);
          } else if (entry.getName().startsWith(zstd)) {
            Path file = folder.resolve(System.mapLibraryName("zstd-jni"));
            extract(zip, entry, file);
            options.add("-DZstdNativePath=" + file);
          }
        }
      }
    }
    return new NativeLibraries(classPath, options);
  }

  private static void extract(ZipFile zip, ZipEntry entry, Path file) throws IOException {
    try (InputStream in = zip.getInputStream(entry)) {
      Files.copy(in, file);
    }
  }

  private static Path withoutLibraries(ZipFile zip, Path copy) throws IOException {
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(copy))) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        if (!entry.getName().startsWith(DUCKDB_PREFIX)) {
          out.putNextEntry(new ZipEntry(entry.getName()));
          try (InputStream in = zip.getInputStream(entry)) {
            in.transferTo(out);
          }
        }
      }
    }
    return copy;
  }
}
