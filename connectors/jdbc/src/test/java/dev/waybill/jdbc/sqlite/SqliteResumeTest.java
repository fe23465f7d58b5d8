package dev.waybill.jdbc.sqlite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.jdbc.JdbcResumeSuite;
import dev.waybill.jdbc.TestDatabase;
import org.junit.jupiter.api.AfterEach;

class SqliteResumeTest extends JdbcResumeSuite {
  @Override
  protected TestDatabase target() {
    return new SqliteFile(folder.resolve("target.db"));
  }

  @AfterEach
  void noLockFileStays() {
    assertThat(folder).isDirectoryNotContaining("glob:**target.db-*");
  }
}
