package dev.waybill.postgresql.target;

import dev.waybill.api.type.DataType;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.type.PgType;
import dev.waybill.postgresql.type.PostgresTypes;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The labels of a target's own enums, and the statements that add to them. */
final class EnumLabels {
  private EnumLabels() {}

  /** As {@link PostgresTypes#held}, but an enum holds only its labels. */
  static @Nullable DataType held(PgSession session, PgType type) throws SQLException {
    List<String> labels =
        type.family() == PgType.Family.ENUM
            ? session.texts(
                "SELECT enumlabel FROM pg_enum WHERE enumtypid = %s ORDER BY enumsortorder"
                    .formatted(Integer.toUnsignedString(type.oid())))
            : List.of();
    return labels.isEmpty() ? PostgresTypes.held(type) : DataType.enumOf(labels);
  }

  /** Gives a type those of the labels that it lacks, each in its place. */
  static List<String> additions(String typeName, List<String> present, List<String> labels) {
    List<String> statements = new ArrayList<>();
    for (int i = labels.size() - 1; i >= 0; i--) {
      if (!present.contains(labels.get(i))) {
        statements.add(
            "ALTER TYPE %s ADD VALUE IF NOT EXISTS %s%s"
                .formatted(
                    typeName,
                    Sql.literal(labels.get(i)),
                    i + 1 < labels.size() ? " BEFORE " + Sql.literal(labels.get(i + 1)) : ""));
      }
    }
    return statements;
  }
}
