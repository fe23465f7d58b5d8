package dev.waybill.postgresql.migrate;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LeftBehind;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.schema.SchemaStep;
import dev.waybill.kit.sql.translate.Token;
import dev.waybill.kit.sql.translate.Tokens;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.schema.PostgresCatalog;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Fits a dump's script to the roles, schemas and extensions that the target has. */
final class ScriptFitting {

  private final Set<String> schemas;
  private final Set<String> extensions;
  private final Set<String> available;
  private final Set<String> roles;
  private final String ownedByUs;

  /**
   * @param texts runs a query for one column
   */
  ScriptFitting(Function<String, List<String>> texts, Set<String> schemas) {
    this.schemas = schemas;
    extensions = Set.copyOf(texts.apply("SELECT extname FROM pg_extension"));
    available = Set.copyOf(texts.apply("SELECT name FROM pg_available_extensions"));
    roles = Set.copyOf(texts.apply("SELECT rolname FROM pg_roles"));
    ownedByUs = " OWNER TO " + Sql.name(texts.apply("SELECT current_user").get(0));
  }

  List<SchemaStep> fit(List<SchemaStep> script, Consumer<LeftBehind> refused) {
    List<SchemaStep> fitted = new ArrayList<>();
    for (SchemaStep step : script.stream().filter(each -> !isDone(each)).toList()) {
      String role = missingRole(step);
      if (step.kind().equals("extension") && !available.contains(step.name())) {
        throw new LoadException(
            ErrorCode.TARGET_FAILED,
            "the source has the extension %s, which is not on the target's server; install it there, or drop it from the source"
                .formatted(Texts.quote(step.name())));
      } else if (role == null) {
        fitted.add(step);
      } else if (step.optional()) {
        refused.accept(step.leftBehind("the target has no role " + Texts.quote(role)));
      } else {
        throw new LoadException(
            ErrorCode.TARGET_FAILED,
            "the %s %s decides what role %s may do, and the target has no such role; create it first, as pg_dumpall --roles-only writes it"
                .formatted(
                    step.kind().equals("owner") ? "function" : step.kind(),
                    Texts.printable(step.name()),
                    Texts.quote(role)));
      }
    }
    return fitted;
  }

  /** A schema or an extension that an earlier run has made is in that run's journal. */
  private boolean isDone(SchemaStep step) {
    return switch (step.kind()) {
      case "schema" -> schemas.contains(step.name());
      case "extension" -> extensions.contains(step.name());
      case "owner" -> step.sql().endsWith(ownedByUs) && !step.sql().startsWith("ALTER SCHEMA");
      default -> false;
    };
  }

  private @Nullable String missingRole(SchemaStep step) {
    if (!step.kind().matches("owner|policy|(default )?privileges") || isDone(step)) {
      return null;
    }
    Tokens tokens = new Tokens(step.sql(), PostgresCatalog.SYNTAX);
    while (!tokens.atEnd()) {
      tokens.until("TO", "FROM", "ROLE", "AUTHORIZATION");
      if (tokens.atEnd() || tokens.next().is(")") || !tokens.peek().isName()) {
        continue;
      }
      for (Token role : tokens.list(tokens::next)) {
        if (!role.is("PUBLIC") && !roles.contains(role.text())) {
          return role.text();
        }
      }
    }
    return null;
  }
}
