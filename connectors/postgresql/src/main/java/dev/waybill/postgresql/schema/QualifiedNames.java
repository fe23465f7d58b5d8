package dev.waybill.postgresql.schema;

import dev.waybill.api.TableName;
import dev.waybill.kit.sql.translate.Token;
import java.util.ArrayList;
import java.util.List;

/** Finds the names with a schema in SQL that has one before the name of each table. */
public final class QualifiedNames {

  /**
   * A name.
   *
   * @param start where its schema starts; {@code end} is where that ends
   */
  public record Found(TableName name, int start, int end) {}

  private QualifiedNames() {}

  public static List<Found> in(String sql) {
    List<Token> tokens = Token.all(sql, PostgresCatalog.SYNTAX);
    List<Found> found = new ArrayList<>();
    for (int i = 0; i + 2 < tokens.size(); i++) {
      Token schema = tokens.get(i);
      if (schema.isName()
          && tokens.get(i + 1).is(".")
          && tokens.get(i + 2).isName()
          && (i == 0 || !tokens.get(i - 1).is("."))) {
        found.add(
            new Found(
                new TableName(schema.text(), tokens.get(i + 2).text()),
                schema.start(),
                schema.end()));
      }
    }
    return found;
  }
}
