package dev.waybill.postgresql.copy;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.target.WriteAccount;
import dev.waybill.postgresql.connect.ServerErrors;
import dev.waybill.postgresql.type.ValueRefusal;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.ServerErrorMessage;

/**
 * The server's refusal of a row during COPY.
 *
 * @param line the row's number in its statement, from 1; 0 if the server does not say, as for a
 *     foreign key
 * @param column as {@link WriteAccount#reject} takes it, and the reason likewise
 */
public record RowError(long line, int column, String reason) {
  /** The reason for a NULL in a column that takes none. */
  public static final String NOT_NULL =
      "is not allowed, because the column is NOT NULL; supply a value, or leave the row out with --where";

  private static final String NOT_NULL_CHECK = "_waybill_not_null_";

  /** The name for a CHECK that stands for NOT NULL on the column of this index. */
  public static String notNullCheck(int column) {
    return NOT_NULL_CHECK + column;
  }

  /** Returns null if the error is not about a row. */
  static @Nullable RowError of(SQLException error, CopyDestination table) {
    ServerErrorMessage fields = ServerErrors.fields(error);
    if (fields == null) {
      return null;
    }
    // 'COPY orders, line 3, column day: "x"', in whichever language the server speaks.
    Matcher context =
        Pattern.compile(
                "(?m)^(?:COPY %1$s|%1$s\\D{1,3}COPY)\\D+(\\d+)(?:\\s?\\p{L}*[,、.]\\s?\\p{L}+\\s+(?s:(.*)))?"
                    .formatted(Pattern.quote(table.relationName())))
            .matcher(requireNonNullElse(fields.getWhere(), ""));
    boolean placed = context.find();
    List<String> columns = table.format().columns();
    int column = placed && context.group(2) != null ? leadingName(context.group(2), columns) : -1;
    // The input functions of some types report bad text as a syntax or an internal error.
    if (!ServerErrors.meansBadData(error)
        && !(column >= 0 && ServerErrors.is(error, "42", "XX000"))) {
      return null;
    }
    if (column < 0
        && fields.getColumn() != null
        && table.relationName().equals(fields.getTable())) {
      column = columns.indexOf(fields.getColumn());
    }
    long line = placed ? Long.parseLong(context.group(1)) : 0;
    String constraint = requireNonNullElse(fields.getConstraint(), "");
    return constraint.matches(NOT_NULL_CHECK + "\\d{1,4}")
        ? new RowError(
            line, Integer.parseInt(constraint.substring(NOT_NULL_CHECK.length())), NOT_NULL)
        : new RowError(line, column, reason(error, column, table));
  }

  private static int leadingName(String text, List<String> columns) {
    return IntStream.range(0, columns.size())
        .filter(i -> text.startsWith(columns.get(i)))
        .boxed()
        .max(Comparator.comparingInt(i -> columns.get(i).length()))
        .orElse(-1);
  }

  private static String reason(SQLException error, int column, CopyDestination table) {
    String text = ServerErrors.text(error).replace(table.relationName(), table.shownName());
    if (column < 0) {
      return "PostgreSQL refuses the row: " + text + "; correct it, or leave it out with --where";
    }
    if ((ServerErrors.is(error, "22021") && text.endsWith("0x00"))
        || (ServerErrors.is(error, "22P05") && text.contains("\\u0000"))) {
      return ValueRefusal.NUL;
    }
    if (ServerErrors.is(error, "23502")) {
      return NOT_NULL;
    }
    return "is refused by PostgreSQL: " + text + "; correct it, or change it with --select";
  }
}
