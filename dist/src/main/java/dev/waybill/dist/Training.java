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
    Samples.write();
    run("load", "a.csv");
    run("load", "a.csv", "--mode", "append", "--json", "--memory", "512MB");
    run("load", "b.jsonl");
    run("load", CannedStore.install(Files.readAllBytes(Path.of("a.csv"))));
    run("load", "a.csv", "--to", "c.parquet");
    run("load", "c.parquet");
    run("load", "c.parquet", "--to", "d.csv.gz");
    run("load", "d.csv.gz", "--type", "id=UTINYINT", "--rejects", "rejects.jsonl");
    run("load", "c.parquet", "--to", "e.jsonl");
    run("load", "c.parquet", "--to", "f/", "--partition-by", "paid");
    run("load", "[ag].csv", "--table", "g");
    run("load", "g.csv", "--mode", "merge", "--key", "id");
    run("load", "h.xlsx");
    run("load", "m.json", "--flatten");
    run("load", "n.avro");
    run("load", "o.xls");
    run("load", "a.csv", "--to", "sqlite:i.db");
    run("load", "sqlite:i.db", "--to", "ducklake:j.ducklake");
    run(
        "load",
        "g.csv",
        "--to",
        "ducklake:j.ducklake",
        "--table",
        "a",
        "--mode",
        "merge",
        "--key",
        "id");
    run("lake", "maintain", "ducklake:j.ducklake", "--older-than", "0s");
    run("sync", "g.csv", "--key", "id", "--to", "l.duckdb");
    run("sync", "a.csv", "--key", "id", "--to", "l.duckdb", "--table", "g");
    run("load", "c.parquet", "--replace-where", "true");
    run("load", "c.parquet", "--mode", "scd2", "--key", "id");
    run("verify", "c.parquet");
    run("run", "k.yaml");
    run("query", "SELECT paid, count(*) FROM 'a.csv' GROUP BY ALL");
    run(
        "fasttransfer -c duckdb -i :memory: -q FROM'a.csv' -C duckdb -I waybill.duckdb -T a"
            .split(" "));
    run("load", "a.csv", "--mode", "append", "--select", "id, name", "--where", "id > 1");
    run("query", "FROM a");
    loadServersClasses();
    Main.main(new String[] {"query", "SELECT 1", "--format", "csv"});
  }

  /** There is no server to talk to, so they are loaded by name. */
  private static void loadServersClasses() throws IOException {
    for (String jar : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (new File(jar).getName().matches(".*(postgresql|mariadb|waybill-jdbc|sql-target).*")) {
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
