package dev.waybill.compat.lakexpress;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.Cancellation;
import dev.waybill.cli.Main;
import dev.waybill.cli.output.Terminal;
import dev.waybill.testkit.LakeReader;
import dev.waybill.testkit.PostgresServer;
import dev.waybill.testkit.storage.S3Server;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A source, a bucket and a credentials file, with ways to run the command and read its results. */
final class JobFixture implements AutoCloseable {
  static final String PASSWORD = "canary 7'x@/%41;";

  /** How a command ended. */
  record Ran(int status, String out, String err) {
    Ran exited(int expected, String... words) {
      assertThat(status).as(out + err).isEqualTo(expected);
      for (String word : words) {
        assertThat(out + err).contains(word);
      }
      return this;
    }

    String runId() {
      return Pattern.compile("run ([0-9a-f-]{36})")
          .matcher(out)
          .results()
          .findFirst()
          .orElseThrow()
          .group(1);
    }
  }

  private static final String USER = PostgresServer.shared().newUser(PASSWORD);

  final Path folder;
  final PostgresServer.Database shop = PostgresServer.shared().newDatabase();
  final S3Server.Bucket bucket = S3Server.shared().newBucket();
  final Map<String, String> entries = new LinkedHashMap<>();
  boolean cancelsAfterAnExport;
  Runnable afterAnExport = () -> {};

  /** The entries are JSON with single quotes for double ones. */
  JobFixture(Path folder) {
    this.folder = folder;
    shop.execute(
        """
        GRANT ALL ON SCHEMA public TO %1$s; GRANT ALL ON DATABASE %2$s TO %1$s; SET ROLE %1$s;
        CREATE SCHEMA sales; CREATE SCHEMA hr;
        CREATE TABLE sales.orders (id int PRIMARY KEY, total numeric(12,2), changed timestamptz);
        INSERT INTO sales.orders VALUES (1, 1.50, '2001-01-01 10:00:00.123456+00'), (2, NULL, '2001-01-02+00');
        CREATE TABLE hr.staff (name text); INSERT INTO hr.staff VALUES ('Ann')"""
            .formatted(USER, shop.name()));
    entries.put(
        "shop",
        "{'ds_type':'postgres','auth_mode':'classic','info':{'username':'%s','password':'%s','server':'127.0.0.1','port':%s,'database':'%s'}}"
            .formatted(USER, PASSWORD.replace("'", "\\u0027"), shop.port(), shop.name()));
    entries.put(
        "s3",
        "{'storage_type':'s3','info':{'bucket':'%s','base_path':'lake','region':'us-east-1','endpoint_url':'%s','aws_access_key_id':'%s','aws_secret_access_key':'%s'}}"
            .formatted(
                bucket.name(), S3Server.shared().endpoint(), S3Server.KEY_ID, S3Server.SECRET));
    file("log", "sqlite", "log.sqlite");
    file("duck", "duckdb", "reports.duckdb");
    file("lake", "sqlite", "lake.sqlite");
  }

  void file(String id, String type, String name) {
    entries.put(
        id,
        "{'ds_type':'%s','auth_mode':'filesystem','info':{'filepath':'%s'}}"
            .formatted(type, folder.resolve(name)));
  }

  /** Runs statements as the user of the entry {@code shop}. */
  void change(String sql) {
    shop.execute("SET ROLE " + USER + ";" + sql);
  }

  /** Runs a job at once. {@code OUT} stands for a local folder. */
  Ran flat(String flags) {
    return run("", "--source_db_auth_id shop " + flags);
  }

  /** The flags have spaces between them, and {@code ~} for a space inside one. */
  Ran run(String command, String flags) {
    Path credentials = folder.resolve("credentials.json");
    StringJoiner json = new StringJoiner(",\n", "\uFEFF{", "}");
    entries.forEach((id, entry) -> json.add("'%s':%s".formatted(id, entry).replace('\'', '"')));
    try {
      Files.writeString(credentials, json.toString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Cancellation cancellation = new Cancellation();
    ByteArrayOutputStream out =
        new ByteArrayOutputStream() {
          @Override
          public synchronized void write(byte[] bytes, int offset, int length) {
            super.write(bytes, offset, length);
            if (toString(StandardCharsets.UTF_8).contains(": exported")) {
              afterAnExport.run();
              if (cancelsAfterAnExport) {
                cancellation.cancel();
              }
            }
          }
        };
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status =
        Main.run(
            Stream.of(
                    "lakexpress %s -a %s --log_db_auth_id log %s"
                        .formatted(command, credentials, flags)
                        .strip()
                        .split(" +", -1))
                .map(word -> word.equals("OUT") ? out().toString() : word.replace('~', ' '))
                .toList(),
            new Terminal(out, err, false),
            cancellation);
    Ran ran =
        new Ran(status, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
    assertThat(ran.out + ran.err).doesNotContain("canary", "s3cr3t");
    return ran;
  }

  Path out() {
    return folder.resolve("out");
  }

  /** The folders below {@link #out} that hold Parquet files. */
  List<String> exported() throws IOException {
    try (Stream<Path> paths = Files.walk(out())) {
      return paths
          .filter(path -> path.toString().endsWith(".parquet"))
          .map(path -> out().relativize(path.getParent()).toString())
          .distinct()
          .sorted()
          .toList();
    }
  }

  List<String> published(String sql) {
    return rows("jdbc:duckdb:" + folder.resolve("reports.duckdb"), sql);
  }

  List<String> log(String sql) {
    return rows("jdbc:sqlite:" + folder.resolve("log.sqlite"), sql);
  }

  /** Reads the files of a local table with plain DuckDB. */
  List<String> files(String table, String select) {
    return rows(
        "jdbc:duckdb:",
        "SELECT %s FROM '%s/%s/*.parquet' ORDER BY ALL".formatted(select, out(), table));
  }

  /** Reads a table of the lake from a copy of the bucket, with plain DuckDB. */
  List<String> lake(String table, String select) throws IOException {
    Path copy = Files.createTempDirectory(folder, "bucket");
    for (String key : bucket.keys()) {
      Files.createDirectories(copy.resolve(key).getParent());
      Files.write(copy.resolve(key), bucket.get(key));
    }
    String rows =
        new LakeReader(
                "jdbc:sqlite:" + folder.resolve("lake.sqlite"), copy.resolve("lake/_ducklake"))
            .rows(table);
    return rows("jdbc:duckdb:", "SELECT %s FROM (%s) ORDER BY ALL".formatted(select, rows));
  }

  static List<String> rows(String url, String sql) {
    Properties settings = new Properties();
    settings.setProperty("autoinstall_known_extensions", "false");
    try (Connection connection = DriverManager.getConnection(url, settings);
        Statement statement = connection.createStatement()) {
      List<String> rows = new ArrayList<>();
      if (statement.execute(sql)) {
        for (ResultSet result = statement.getResultSet(); result.next(); ) {
          StringJoiner row = new StringJoiner("|");
          for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
            row.add(result.getString(i));
          }
          rows.add(row.toString());
        }
      }
      return rows;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    bucket.close();
    shop.drop();
  }
}
