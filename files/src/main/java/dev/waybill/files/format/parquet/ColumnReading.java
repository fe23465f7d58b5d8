package dev.waybill.files.format.parquet;

import static dev.waybill.sql.DuckDbSql.identifier;
import static dev.waybill.sql.DuckDbSql.literal;

import dev.waybill.api.Texts;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.CommonType;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.RowRule;
import java.util.ArrayList;
import java.util.List;

/** How one stored column becomes the table's: the SQL of its value, and the rules for its rows. */
final class ColumnReading {
  /** What DuckDB takes for JSON, though it is none: a trailing comma, NaN or Infinity. */
  private static final String LAX_JSON =
      "^(?:[^\"]|\"(?:[^\"\\\\]|\\\\.)*\")*(?:,\\s*[\\]}]|(?i:nan|inf))";

  private static final String REMEDY = "; correct the file, or leave the column out with --select";

  private final Column input;
  private final List<RowRule> rules = new ArrayList<>();
  private String value;
  private DataType type;

  /**
   * @param given the type in which DuckDB reads the column
   * @param named that type, with the names that the column and its members have in the table
   * @param textAsBytes whether the files have been changed so that their text comes as bytes
   */
  ColumnReading(DataType given, Column named, boolean textAsBytes) {
    type = textAsBytes ? withBytes(given) : given;
    input = named.withType(CommonType.settled(type));
    value = identifier(named.name());
    refuse(
        named.type(),
        (bytes, from, to) ->
            isText(to) && !isText(from)
                ? "(%s IS NOT NULL AND %s IS NULL)".formatted(bytes, decoded(bytes))
                : null,
        "is not valid UTF-8" + REMEDY);
    refuseBadJson(named.type());
    convert(
        named.type(),
        (bytes, from, to) -> "TRY_CAST(%s AS %s)".formatted(decoded(bytes), DuckDbSql.type(to)));
  }

  private static DataType withBytes(DataType type) {
    return isText(type) ? DataType.BLOB : type.mapMembers(ColumnReading::withBytes);
  }

  private static boolean isText(DataType type) {
    return type.kind() == TypeKind.VARCHAR || type.kind() == TypeKind.JSON;
  }

  private static String decoded(String bytes) {
    return "TRY(decode(" + bytes + "))";
  }

  void readInt96(Int96 reading) {
    convert(reading.type(type), (pair, from, to) -> reading.read(pair));
  }

  /** Reads the values as the type that {@link ArrowSchema#typeOf} gives. */
  void readAs(DataType stated) {
    if (!stated.equals(type)) {
      refuse(
          stated,
          ArrowMeaning::misfit,
          "is too fine or too large for %s; keep the stored numbers with --type %s"
              .formatted(ArrowMeaning.result(stated), Texts.quote(input.name() + "=" + type)));
      refuseBadJson(stated);
      convert(stated, ArrowMeaning::read);
      type = ArrowMeaning.result(stated);
    }
  }

  /** Fails the query at any value. DuckDB drops this with the column, if nothing uses it. */
  void failIfUsed(String message) {
    value =
        "CASE WHEN %1$s IS NULL THEN %1$s ELSE error(%2$s) END".formatted(value, literal(message));
  }

  private void refuseBadJson(DataType wanted) {
    refuse(
        wanted,
        (leaf, from, to) -> {
          if (to.kind() != TypeKind.JSON) {
            return null;
          }
          String text = isText(from) ? leaf : decoded(leaf);
          String lax = "regexp_matches(%s, %s)".formatted(text, literal(LAX_JSON));
          return from.equals(to) ? lax : "(NOT json_valid(%s) OR %s)".formatted(text, lax);
        },
        "is not valid JSON" + REMEDY);
  }

  private void refuse(DataType to, NestedSql.Leaf bad, String reason) {
    String any = NestedSql.any(value, type, to, bad);
    if (any != null) {
      rules.add(new RowRule(input.name(), "NOT coalesce(%s, false)".formatted(any), reason));
    }
  }

  private void convert(DataType to, NestedSql.Leaf leaf) {
    value = NestedSql.convert(value, type, to, leaf);
    type = to;
  }

  /** The column that the value and the rules refer to. */
  Column input() {
    return input;
  }

  /** The column, before it is {@link CommonType#settled}. */
  Column column() {
    return input.withType(type);
  }

  List<RowRule> rules() {
    return rules;
  }

  String value() {
    DataType settled = CommonType.settled(type);
    return settled.equals(type)
        ? value
        : "CAST(%s AS %s)".formatted(value, DuckDbSql.type(settled));
  }

  /** Whether a footer's statistics speak of the values as they are read. */
  boolean isAsStored() {
    return type.equals(input.type()) || (isText(type) && input.type().equals(DataType.BLOB));
  }
}
