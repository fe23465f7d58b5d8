package dev.waybill.postgresql.stage;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.ScratchBudget;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.copy.CopyFormat;
import dev.waybill.postgresql.copy.CopyOutStatement;
import dev.waybill.postgresql.copy.SharedSession;
import dev.waybill.postgresql.decode.CopyRows;
import dev.waybill.postgresql.source.QueryRunner;
import dev.waybill.postgresql.source.SourceErrors;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads staged rows on the main session, whose transaction can see them. They pass through a file,
 * because other tables need that session and a COPY cannot be put aside.
 */
final class StageQueryRunner implements QueryRunner {
  private static final int END = 0;
  private static final int BUFFER_BYTES = 1 << 16;

  private final SharedSession main;
  private final LoadContext context;

  StageQueryRunner(SharedSession main, LoadContext context) {
    this.main = main;
    this.context = context;
  }

  @Override
  public <T> T call(String subject, PgSession.Work<T> work) {
    return withoutLocks(main, SourceErrors.cannotRead(subject), work);
  }

  /** Reads, and frees the locks that this took: another session may be about to index the table. */
  static <T> T withoutLocks(SharedSession main, String action, PgSession.Work<T> work) {
    return main.call(
        action,
        session -> {
          session.execute("SAVEPOINT waybill_staged");
          T result = work.run(session);
          session.execute("ROLLBACK TO waybill_staged; RELEASE waybill_staged");
          return result;
        });
  }

  @Override
  public RowStream open(String subject, String query, CopyFormat format, Consumer<String> notices) {
    ScratchBudget.Claim claim =
        context.budget().claim("the copy of the staged rows", "load without --verify values");
    DataInputStream spooled =
        call(
            subject,
            session -> spool(subject, claim, new CopyOutStatement(session, query, format)));
    return new RowStream() {
      private final CopyRows rows = new CopyRows();

      @Override
      public @Nullable CopyRows next() {
        try {
          rows.clear();
          for (int left = spooled.readInt(); left > 0; left--) {
            int length = spooled.readInt();
            int start = rows.add(length);
            spooled.readFully(rows.bytes(), start, length);
          }
          return rows.count() == 0 ? null : rows;
        } catch (IOException e) {
          throw failure(subject, e);
        }
      }

      @Override
      public void close() {
        try (claim) {
          spooled.close();
        } catch (IOException e) {
          throw failure(subject, e);
        }
      }
    };
  }

  private DataInputStream spool(String subject, ScratchBudget.Claim claim, CopyOutStatement copy)
      throws SQLException {
    try {
      Path file = Files.createTempFile(context.scratch().get(), "staged", ".copy");
      try (DataOutputStream out =
          new DataOutputStream(
              new BufferedOutputStream(Files.newOutputStream(file), BUFFER_BYTES))) {
        long size = 0;
        for (CopyRows rows = copy.next(); rows != null; rows = copy.next()) {
          size += Integer.BYTES * (rows.count() + 1L) + rows.size();
          claim.resize(size);
          out.writeInt(rows.count());
          for (int row = 0; row < rows.count(); row++) {
            int length = rows.start(row + 1) - rows.start(row);
            out.writeInt(length);
            out.write(rows.bytes(), rows.start(row), length);
          }
        }
        out.writeInt(END);
      }
      return new DataInputStream(
          new BufferedInputStream(
              Files.newInputStream(file, StandardOpenOption.DELETE_ON_CLOSE), BUFFER_BYTES));
    } catch (IOException e) {
      throw failure(subject, e);
    }
  }

  private static LoadException failure(String subject, IOException error) {
    return LoadException.ofFile(
        ErrorCode.TARGET_FAILED, "cannot keep " + subject + " in the temporary folder", error);
  }
}
