package dev.waybill.jdbc.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JdbcDriversTest {
  private static final Location UNKNOWN = Location.of("jdbc:supplied:orders;password=canary");

  @Test
  void aMissingDriverNamesTheVariableAndNoSecret() {
    assertThat(catchThrowableOfType(LoadException.class, () -> JdbcDrivers.find(UNKNOWN, "")))
        .hasMessageContaining("WAYBILL_CLASSPATH")
        .hasMessageNotContaining("canary");
  }

  @Test
  void aMissingOptionalDriverNamesItsArtifact() {
    assertThat(
            catchThrowableOfType(
                LoadException.class,
                () ->
                    JdbcDrivers.connect(
                        "absent.Driver", "org.absent:driver", "jdbc:absent:", new Properties())))
        .hasMessageContaining("org.absent:driver");
  }

  @Test
  void aMisspelledJarIsNamed(@TempDir Path folder) {
    assertThat(
            catchThrowableOfType(
                LoadException.class,
                () -> JdbcDrivers.find(UNKNOWN, folder.resolve("x.jar").toString())))
        .hasMessageContainingAll("x.jar", "no such file");
  }

  @Test
  void aDriverIsFoundOnTheUsersClassPath(@TempDir Path folder) throws IOException, SQLException {
    Path services = Files.createDirectories(folder.resolve("META-INF/services"));
    Files.writeString(services.resolve("java.sql.Driver"), SuppliedDriver.class.getName());
    assertThat(JdbcDrivers.find(UNKNOWN, folder.toString())).isInstanceOf(SuppliedDriver.class);
  }

  /** Registered only by the folder that the test makes. */
  public static final class SuppliedDriver extends org.sqlite.JDBC {
    @Override
    public boolean acceptsURL(String url) {
      return url.startsWith("jdbc:supplied:");
    }
  }
}
