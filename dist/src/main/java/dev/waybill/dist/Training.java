package dev.waybill.dist;

import dev.waybill.api.Cancellation;
import dev.waybill.cli.Main;
import dev.waybill.cli.output.Terminal;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Runs typical commands in the working folder, so that the JVM learns which classes they use. */
public final class Training {
  private Training() {}

  /** Exits with 0 if DuckDB and Arrow work. */
  public static void main(String[] arguments) throws IOException {
    Files.writeString(
        Path.of("a.csv"),
        """
        id,name,price,day,paid,at
        1,"a, b",1.50,2025-01-31,true,2025-01-31 10:00:00
        2,c,12.25,2025-02-01,false,
        """);
    Files.writeString(Path.of("b.jsonl"), "{\"id\":1,\"price\":1.5,\"tags\":[\"a\"]}\n");
    run("load", "a.csv");
    run("load", "a.csv", "--mode", "append", "--json", "--memory", "512MB");
    run("load", "b.jsonl");
    run("load", CannedStore.install(Files.readAllBytes(Path.of("a.csv"))));
    run("load", "a.csv", "--to", "c.parquet");
    run("load", "c.parquet");
    run(
        "fasttransfer -c duckdb -i :memory: -q FROM'a.csv' -C duckdb -I waybill.duckdb -T a"
            .split(" "));
    run("load", "a.csv", "--mode", "append", "--select", "id, name", "--where", "id > 1");
    run("query", "FROM a");
    loadPostgreSqlClasses();
    Main.main(new String[] {"query", "SELECT 1", "--format", "csv"});
  }

  /** There is no server to talk to, so they are loaded by name. */
  private static void loadPostgreSqlClasses() throws IOException {
    for (String jar : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (new File(jar).getName().contains("postgresql")) {
        try (ZipFile zip = new ZipFile(jar)) {
          zip.stream()
              .map(ZipEntry::getName)
              .filter(name -> name.endsWith(".class") && !name.startsWith("META-INF"))
              .forEach(name -> load(name.substring(0, name.lastIndexOf('.')).replace('/', '.')));
        }
      }
    }
  }

  private static void load(String className) {
    try {
      Class.forName(className, false, Training.class.getClassLoader());
    } catch (ClassNotFoundException | NoClassDefFoundError e) {
      // It needs a library that is not shipped, so no load uses it.
    }
  }

  private static void run(String... arguments) {
    Main.run(List.of(arguments), Terminal.ofProcess(), new Cancellation());
  }
}
