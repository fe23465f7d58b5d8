package dev.waybill.cli;

import dev.waybill.cli.options.ClusterOptions;
import dev.waybill.cli.options.ConsoleOptions;
import dev.waybill.cli.options.CursorOptions;
import dev.waybill.cli.options.DatabaseOptions;
import dev.waybill.cli.options.FileTargetOptions;
import dev.waybill.cli.options.LakeReadingFlags;
import dev.waybill.cli.options.MergeOptions;
import dev.waybill.cli.options.MotherDuckOptions;
import dev.waybill.cli.options.PublishingOptions;
import dev.waybill.cli.options.RepeatingOptions;
import dev.waybill.cli.options.RestFlags;
import dev.waybill.cli.options.RunOptions;
import dev.waybill.cli.options.SafetyOptions;
import dev.waybill.cli.options.SourceOptions;
import dev.waybill.cli.options.TargetOptions;
import dev.waybill.cli.options.TextFileOptions;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A screen of the help of {@code waybill load}: examples, notes, and some groups of options. */
public enum HelpTopic {
  TARGET(
      "Where rows go: targets, tables and modes",
      """
      waybill load orders.csv --to shop.duckdb --table sales.orders
      waybill load orders.csv --to postgresql://ann@localhost/shop --mode replace
      waybill load shop.duckdb --to copy.duckdb --table 'raw.{schema}_{table}'
      """,
      """
      TARGET may also be a mysql:// or jdbc: URL, sqlite:FILE, a lake or MotherDuck.
      PostgreSQL's password may come from $PGPASSWORD or ~/.pgpass.
      """,
      TargetOptions.class),
  SOURCE(
      "Which rows and columns to read, and as what types",
      """
      waybill load 'exports/*.csv.gz' --table orders --type zip=VARCHAR
      waybill load orders.csv --select 'id, upper(city) AS city' --where 'total > 0'
      cat orders.csv | waybill load - --format csv --table orders
      """,
      "",
      SourceOptions.class),
  DATABASES(
      "Copying tables and whole schemas from a database",
      """
      waybill load postgresql://ann@localhost/shop --from-table orders
      waybill load postgresql://ann@localhost/shop --from-table 'sales.*' --to out/
      """,
      "--from-table picks what is read; --table names what is written.\n",
      DatabaseOptions.class),
  TEXT(
      "Messy CSV, other text files and workbooks",
      """
      waybill load orders.csv --dry-run
      waybill load orders.csv --encoding windows-1252 --date-format %d/%m/%Y
      waybill load orders.xlsx --sheet March --rejects bad.jsonl
      """,
      "",
      TextFileOptions.class),
  REST(
      "Web APIs: records, pages and tokens",
      """
      waybill load rest:https://api.example.com/orders --token-env SHOP_TOKEN
      waybill load rest:https://api.example.com/orders --page-offset skip
      """,
      "",
      RestFlags.class),
  FILES(
      "Writing Parquet, CSV, JSON Lines, xlsx and Arrow; pipes",
      """
      waybill load orders.csv --to orders.parquet --compression zstd
      waybill load orders.csv --to out/ --partition-by city
      waybill load orders.csv --to orders.xlsx
      waybill load orders.csv --to - --to-format arrow
      """,
      "",
      FileTargetOptions.class),
  STORES(
      "S3, Azure and Google Cloud Storage, and their credentials",
      """
      waybill load 's3://exports/2031/*.parquet' --table orders
      waybill load orders.csv --to 's3://lake/out/?endpoint=http://localhost:9000'
      """,
      """
      An s3://, az:// or gs:// URL may stand for a file or a folder. Credentials are
      found as by each vendor's own tools: for S3, in $AWS_ACCESS_KEY_ID and
      $AWS_SECRET_ACCESS_KEY or in ~/.aws. Settings such as endpoint and region follow
      a "?" in the URL; docs/object-stores.md lists them.
      """),
  LAKES(
      "DuckLake, Iceberg and Delta Lake",
      """
      waybill load postgresql://ann@localhost/shop --from-table 'sales.*' \\
        --to ducklake:shop.ducklake --data-path s3://lake/shop/
      waybill load ducklake:shop.ducklake --at 12 --to before.duckdb
      """,
      "A lake remembers its --data-path. For credentials, see waybill help stores.\n",
      LakeReadingFlags.class),
  PUBLISHING(
      "Files with views or tables over them; MotherDuck",
      """
      waybill load shop.duckdb --via s3://lake/shop/ --to md:shop --publish views
      waybill load orders.csv --to md:shop
      """,
      "",
      PublishingOptions.class,
      MotherDuckOptions.class),
  SAFETY(
      "Dry runs, checks and bad rows",
      """
      waybill load orders.csv --rejects bad.jsonl --max-rejects 10
      waybill load orders.csv --check 'count(*) > 0' --verify values
      """,
      "",
      SafetyOptions.class),
  MERGING(
      "Merges, deletes and the history of rows",
      """
      waybill load changes.csv --table orders --mode merge --key id
      waybill load orders.csv --mode merge --key id --deletes soft
      waybill load prices.csv --mode scd2 --key sku --deletes hard
      """,
      "To keep a whole database's copy equal to it, see waybill help sync.\n",
      MergeOptions.class),
  REPEATING(
      "Every night: cursors, new files and resuming",
      """
      waybill load postgresql://ann@localhost/shop --from-table orders \\
        --mode merge --cursor updated_at
      waybill load exports/ --table orders --mode append --new-files
      """,
      "The same command serves the first night, when it makes the table.\n",
      CursorOptions.class,
      RepeatingOptions.class),
  RUNNING(
      "Threads, memory, clusters and output",
      """
      waybill load orders.csv --jobs 2 --memory 512MB
      waybill load orders.csv --json
      """,
      "",
      RunOptions.class,
      ClusterOptions.class,
      ConsoleOptions.class);

  final String summary;
  final String examples;
  final String notes;

  @SuppressWarnings("ImmutableEnumChecker") // Made by List.of.
  private final List<Class<?>> groups;

  HelpTopic(String summary, String examples, String notes, Class<?>... groups) {
    this.summary = summary;
    this.examples = examples;
    this.notes = notes;
    this.groups = List.of(groups);
  }

  static Optional<HelpTopic> named(String word) {
    return Arrays.stream(values()).filter(topic -> topic.word().equals(word)).findFirst();
  }

  /** The topic that explains a command's mixin. */
  static Optional<HelpTopic> of(Object group) {
    return Arrays.stream(values())
        .filter(topic -> topic.groups.stream().anyMatch(type -> type.isInstance(group)))
        .findFirst();
  }

  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
