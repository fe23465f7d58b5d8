package dev.waybill.engine.verify;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.JavaFunctions;
import dev.waybill.sql.convert.Conversion;
import dev.waybill.sql.convert.Conversions;
import dev.waybill.sql.convert.JsonSql;
import dev.waybill.sql.convert.TextSql;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Hashes rows in DuckDB so that equal values hash alike, whatever types they are stored in. */
public final class RowHashes {
  /** Rows are summed in this many groups by their hash, so that differing ones can be found. */
  private static final int GROUPS = 1024;

  private static final int DIGITS_IN_64_BITS = 18;

  /**
   * What tells whether two sides have the same rows.
   *
   * @param groups the sum of the rows' hashes in each group
   */
  public record Sums(long rows, Map<Integer, Long> groups) {
    /** The groups that hold a row which the other side lacks, or the reverse. */
    public List<Integer> differingGroups(Sums other) {
      return IntStream.range(0, GROUPS)
          .filter(group -> !Objects.equals(groups.get(group), other.groups.get(group)))
          .boxed()
          .toList();
    }
  }

  private final DuckDb duckDb;
  private final boolean plainText;
  private final List<Column> columns;
  private final List<Column> comparedAs;
  private final List<String> names = new ArrayList<>();
  private final StringJoiner hashes = new StringJoiner(", ");

  /**
   * Prepares to hash rows.
   *
   * @param columns as the rows have them
   * @param comparedAs for each of them, the type in which both sides are hashed
   */
  public RowHashes(List<Column> columns, List<Column> comparedAs, DuckDb duckDb) {
    this(columns, comparedAs, duckDb, false);
  }

  /**
   * The same, perhaps for sums that go on from stored ones.
   *
   * @param plainText whether to hash text as the first version of kept splits does
   */
  public RowHashes(
      List<Column> columns, List<Column> comparedAs, DuckDb duckDb, boolean plainText) {
    this.plainText = plainText;
    this.duckDb = duckDb;
    this.columns = columns;
    this.comparedAs = comparedAs;
    for (int i = 0; i < columns.size(); i++) {
      names.add("_waybill_hash" + i);
      hashes.add(signed(hash(columns.get(i), comparedAs.get(i).type())) + " AS " + names.get(i));
    }
  }

  private String hash(Column column, DataType type) {
    String input = DuckDbSql.identifier(column.name());
    Conversion conversion =
        new Conversions(Conversions.Purpose.SQL_TARGET).of(input, column.type(), type);
    String hash = "hash(%s)".formatted(canonical(conversion.value(), type));
    String accepts = conversion.accepts(input);
    // What does not convert equals nothing on the other side.
    return accepts == null
        ? hash
        : "CASE WHEN %s THEN %s ELSE hash(%s, 'unconverted') END"
            .formatted(accepts, hash, TextSql.of(input, column.type()));
  }

  private String canonical(String value, DataType type) {
    if (type.contains(part -> part.kind() == TypeKind.JSON || part.kind() == TypeKind.VARIANT)) {
      return digested(
          "%s(%s)"
              .formatted(JavaFunctions.text(duckDb, CanonicalJson::of), JsonSql.of(value, type)));
    }
    // DuckDB joins the hashes of a 128-bit value's halves by XOR, so -1 hashes like 0.
    if (type.kind() == TypeKind.UUID) {
      return alsoShifted("CAST(%s AS BLOB)".formatted(value));
    }
    if (type.kind() == TypeKind.VARCHAR || type.kind() == TypeKind.BLOB) {
      return alsoShifted(value);
    }
    if (type.kind() == TypeKind.HUGEINT
        || type.kind() == TypeKind.UHUGEINT
        || (type.kind() == TypeKind.DECIMAL && type.size() > DIGITS_IN_64_BITS)) {
      return "hash(%s, CAST(%<s AS DOUBLE))".formatted(value);
    }
    // DuckDB hashes a month like 30 days, a time like its instant, and an empty list like NULL.
    return type.kind().isNested()
            || type.kind() == TypeKind.INTERVAL
            || type.kind() == TypeKind.TIMETZ
            || type.kind() == TypeKind.ENUM
        ? digested("CAST(%s AS VARCHAR)".formatted(value))
        : value;
  }

  /**
   * DuckDB hashes bytes in words of eight, and differences in the words' last bytes cancel out once
   * in 256 times. Half a word further on, they do not.
   */
  private String alsoShifted(String bytes) {
    return plainText ? bytes : "%s, '1234' || %<s".formatted(bytes);
  }

  /** Does what {@link #alsoShifted} does, for a text that is costly to compute twice. */
  private String digested(String text) {
    return plainText ? text : "md5(%s)".formatted(text);
  }

  private static String signed(String hash) {
    return "CAST(%s >> 1 AS BIGINT)".formatted(hash);
  }

  private String rowHash() {
    return signed("hash(hash(%s))".formatted(String.join(", ", names)));
  }

  private String hashed(String query) {
    return "(SELECT *, %s FROM %s)".formatted(hashes, DuckDbSql.enclose(query));
  }

  /** Returns a query with the same result, which adds each of its rows to {@code checksums}. */
  public String summing(String query, Checksums checksums) {
    return "SELECT * EXCLUDE (%s) FROM %s WHERE %s"
        .formatted(String.join(", ", names), hashed(query), adding(checksums));
  }

  /** A condition that holds for every row, and adds it to the checksums. */
  private String adding(Checksums checksums) {
    return "%s(%s, %s)"
        .formatted(
            JavaFunctions.summing(duckDb, checksums::add), rowHash(), String.join(", ", names));
  }

  /** Checksums to add rows to. */
  public Checksums noRows() {
    return new Checksums(columns.size());
  }

  /** Runs a query for its checksums. */
  public Checksums checksums(String query) {
    Checksums total = noRows();
    String sums =
        Stream.concat(Stream.of(rowHash()), names.stream())
            .map(hash -> "CAST(coalesce(sum(%s), 0) AS VARCHAR)".formatted(hash))
            .collect(joining(", "));
    duckDb.forEach(
        "SELECT count(*), %s FROM %s".formatted(sums, hashed(query)),
        row -> {
          long[] values = new long[2 + columns.size()];
          for (int i = 0; i < values.length; i++) {
            values[i] = new BigInteger(row.getString(i + 1)).longValue();
          }
          total.add(values);
        });
    return total;
  }

  /** Runs a query for the sums of its whole rows, which cost less than those of each column. */
  public Sums sumByGroup(String query) {
    long[] rows = {0};
    Map<Integer, Long> groups = new HashMap<>();
    duckDb.forEach(
        "SELECT hash %% %s, count(*), CAST(sum(hash) AS VARCHAR) FROM (SELECT %s AS hash FROM %s) GROUP BY 1"
            .formatted(GROUPS, rowHash(), hashed(query)),
        row -> {
          rows[0] += row.getLong(2);
          groups.put(row.getInt(1), new BigInteger(row.getString(3)).longValue());
        });
    return new Sums(rows[0], groups);
  }

  /**
   * Selects {@code _waybill_hash} and the key of each row, and {@code _waybill_text}, its JSON, if
   * it is in one of some groups. Without a key it selects only those rows. It sums up all of them.
   *
   * @param key the indexes of its columns, which get the names and types in which they are compared
   */
  public String rowsIn(List<Integer> groups, List<Integer> key, String query, Checksums checksums) {
    String chosen =
        "%s %% %s IN (%s)"
            .formatted(
                rowHash(), GROUPS, groups.stream().map(String::valueOf).collect(joining(", ")));
    StringBuilder keys = new StringBuilder();
    for (int index : key) {
      Column own = columns.get(index);
      Column common = comparedAs.get(index);
      Conversion conversion =
          new Conversions(Conversions.Purpose.SQL_TARGET)
              .of(DuckDbSql.identifier(own.name()), own.type(), common.type());
      keys.append(", ")
          .append(conversion.value())
          .append(" AS ")
          .append(DuckDbSql.identifier(common.name()));
    }
    return "SELECT %1$s AS _waybill_hash, CASE WHEN %2$s THEN %3$s END AS _waybill_text%4$s FROM %5$s WHERE CASE WHEN %7$s THEN %6$s END"
        .formatted(
            rowHash(),
            chosen,
            JsonSql.ofRow(columns),
            keys,
            hashed(query),
            key.isEmpty() ? chosen : "true",
            adding(checksums));
  }
}
