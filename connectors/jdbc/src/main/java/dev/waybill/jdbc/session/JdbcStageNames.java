package dev.waybill.jdbc.session;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The names of the tables in which rows wait for their commit. */
public final class JdbcStageNames {
  private static final Pattern STAGE =
      Pattern.compile("waybill_stage_([a-z0-9]+)_\\d+", Pattern.CASE_INSENSITIVE);

  private JdbcStageNames() {}

  public static String of(String loadId, int number) {
    return "waybill_stage_" + loadId + "_" + number;
  }

  /** The id of the load that made a table, or null if the table is no stage. */
  public static @Nullable String loadId(String table) {
    Matcher stage = STAGE.matcher(table);
    return stage.matches() ? stage.group(1) : null;
  }
}
