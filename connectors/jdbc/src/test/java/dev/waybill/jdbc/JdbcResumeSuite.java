package dev.waybill.jdbc;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Location;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.connector.Connector;
import dev.waybill.api.connector.TargetRequest;
import dev.waybill.api.target.Target;
import dev.waybill.testkit.ResumeSuite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** Resuming in a database whose kept splits are tables beside their own. */
public abstract class JdbcResumeSuite extends ResumeSuite {
  @Override
  protected abstract TestDatabase target();

  @Override
  protected List<String> leftovers() {
    return target().tables().stream().filter(name -> name.matches("(?i)_?waybill_.*")).toList();
  }

  @Test
  void aRunningLoadsClaimKeepsOthersFromItsSplitsAndEndsWithIt() throws IOException {
    Path inbox = Files.createDirectory(folder.resolve("inbox"));
    Files.writeString(inbox.resolve("1.csv"), "id\n1\n");
    Supplier<Load> load =
        () -> Load.from(inbox).to(target().location()).table("t").mode(Mode.APPEND);
    refusal(load.get().resume().check("id < 0"));
    Location location = Location.of(target().location());

    try (Target running =
        requireNonNull(Connector.find(location))
            .openTarget(TargetRequest.of(location, Mode.APPEND), Contexts.plain())) {
      running.claim(new TableName(null, "t"));
      assertThat(refusal(load.get().resume()).code()).isEqualTo(ErrorCode.TARGET_LOCKED);
      load.get().run();
      assertThat(leftovers()).hasSize(2);
    }

    load.get().run();
    assertThat(leftovers()).isEmpty();
  }
}
