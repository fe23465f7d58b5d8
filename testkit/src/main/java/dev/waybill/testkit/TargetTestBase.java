package dev.waybill.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.waybill.Load;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.type.DataType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What tests of a target share. Their table is {@code t}. */
@Timeout(120)
public abstract class TargetTestBase {
  protected static final TableName TABLE = new TableName(null, "t");

  @SuppressWarnings("NullAway.Init")
  @TempDir
  protected Path folder;

  /** The same target throughout one test, and an empty one for the next. */
  protected abstract TestTarget target();

  protected Route route() {
    return Route.OWN;
  }

  protected final Load load(String query) {
    return route().query(query).to(target().location()).table("t").jobs(2);
  }

  protected final Load load(String csv, Mode mode) throws IOException {
    return route()
        .from(Files.writeString(folder.resolve("t.csv"), csv))
        .to(target().location())
        .mode(mode);
  }

  protected final List<@Nullable String> ids() {
    return target().values(TABLE, "id", DataType.INTEGER);
  }

  protected final List<@Nullable String> values(String column) {
    return target().values(TABLE, column, DataType.VARCHAR);
  }

  public static LoadException refusal(Load load) {
    LoadException refusal = catchThrowableOfType(LoadException.class, load::run);
    assertThat(refusal).as("the load's refusal").isNotNull();
    return refusal;
  }
}
