package dev.waybill.postgresql.stage;

import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.schema.TableSchema.Field;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.target.SplitWriter;
import dev.waybill.api.target.WriteAccount;
import dev.waybill.api.type.DataType;
import dev.waybill.kit.sql.dialect.SqlSession;
import dev.waybill.kit.sql.dialect.StageTable;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.copy.CopyDestination;
import dev.waybill.postgresql.copy.SharedSession;
import dev.waybill.postgresql.encode.RowFormat;
import dev.waybill.postgresql.source.CopyScanPlanner;
import dev.waybill.postgresql.source.RowSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;

/** A table that takes rows by COPY, in one of three ways. */
public abstract class CopyStage implements StageTable {
  private final String name;
  final CopyDestination destination;
  final LoadSessions sessions;

  private CopyStage(String name, CopyDestination destination, LoadSessions sessions) {
    this.name = name;
    this.destination = destination;
    this.sessions = sessions;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public long count(SqlSession transaction) {
    return destination.stored();
  }

  @Override
  public Scan readBack() {
    RowFormat format = destination.format();
    return read(
        format.columns(),
        format.deliveredTypes(),
        format.readsBackByTypes() ? ReadRequest.Evidence.SAMPLE : ReadRequest.Evidence.EVERYTHING);
  }

  @Override
  public Scan read(List<Field> columns) {
    return read(
        columns.stream().map(Field::name).toList(), Map.of(), ReadRequest.Evidence.EVERYTHING);
  }

  private Scan read(
      List<String> columns, Map<String, DataType> types, ReadRequest.Evidence evidence) {
    RowSet rows =
        new RowSet(
            "the new rows of table " + destination.shownName(),
            name,
            null,
            null,
            List.of(),
            List.of());
    return new CopyScanPlanner(
            new StageQueryRunner(sessions.main(), sessions.context()), null, sessions.context())
        .plan(rows, new ReadRequest(Sql.names(columns), null, types, Map.of(), evidence));
  }

  /**
   * A table that every session comes to see. Each writer has a session, and commits its rows there.
   * A writer that is alone also creates the table there, which saves a commit.
   */
  public static final class Parallel extends CopyStage {
    private final PgSession.Step create;
    private final boolean readsEarly;
    private int writers;
    private boolean created;

    /**
     * @param readsEarly whether the main session reads the table before the load's commit
     */
    public Parallel(
        String name,
        CopyDestination destination,
        LoadSessions sessions,
        PgSession.Step create,
        boolean readsEarly) {
      super(name, destination, sessions);
      this.create = create;
      this.readsEarly = readsEarly;
    }

    @Override
    public int maxWriters() {
      return sessions.streamsPerTable();
    }

    @Override
    public SplitWriter open(int split) {
      if (++writers == 2) {
        // All writers are opened before the first writes, and each must find the table there.
        created = true;
        sessions.runForAll(destination.action(), create);
      }
      return new CopyWriter(destination, split) {
        @Override
        protected SharedSession session() {
          return sessionWithTable();
        }

        @Override
        protected void written(SharedSession session) {
          share(session);
        }
      };
    }

    private SharedSession sessionWithTable() {
      SharedSession session = sessions.next();
      if (!created) {
        created = true;
        session.run(destination.action(), create);
      }
      return session;
    }

    private void share(SharedSession session) {
      if (readsEarly || writers > 1) {
        sessions.share(session, destination.action());
      } else {
        sessions.shareLater(session, destination.action());
      }
    }

    @Override
    public long count(SqlSession transaction) {
      if (!created) {
        // No row came.
        share(sessionWithTable());
      }
      return super.count(transaction);
    }

    @Override
    public void release() {
      sessions.main().executeLater(destination.action(), "DROP TABLE " + name());
    }
  }

  /**
   * A table that is written within the load's transaction. One writer reads while the other sends,
   * and rows reach the server in the reader's order.
   */
  public static final class Ordered extends CopyStage {
    /** Follows the rows into the table, on one thread at a time. */
    public interface Listener {
      default void beforeRows(int count) {}

      /** Called once all are written, with the number that the table's triggers have dropped. */
      void afterRows(long dropped);
    }

    private final ReentrantLock reading = new ReentrantLock();
    private final Listener listener;

    public Ordered(
        String name, CopyDestination destination, LoadSessions sessions, Listener listener) {
      super(name, destination, sessions);
      this.listener = listener;
    }

    @Override
    public int maxWriters() {
      return Math.min(2, sessions.context().jobs());
    }

    @Override
    public long count(SqlSession transaction) {
      listener.afterRows(destination.dropped());
      return super.count(transaction);
    }

    @Override
    public SplitWriter open(int split) {
      SharedSession main = sessions.main();
      return new CopyWriter(destination, split) {
        @Override
        protected SharedSession session() {
          return main;
        }

        @Override
        boolean copyNext(BatchReader batches, WriteAccount account) {
          reading.lock();
          try {
            return super.copyNext(batches, account);
          } finally {
            if (reading.isHeldByCurrentThread()) {
              reading.unlock();
            }
          }
        }

        @Override
        void beforeRows(int count) {
          listener.beforeRows(count);
        }

        @Override
        void onTurn() {
          reading.unlock();
        }
      };
    }
  }

  /** A table that was filled before the load's transaction, perhaps by another process. */
  public static final class Filled extends CopyStage {
    public Filled(String name, CopyDestination destination, LoadSessions sessions) {
      super(name, destination, sessions);
    }

    @Override
    public long count(SqlSession transaction) {
      return StageQueryRunner.withoutLocks(
          sessions.main(),
          destination.action(),
          session -> session.query("SELECT count(*) FROM " + name(), row -> row.getLong(1)).get(0));
    }

    @Override
    public SplitWriter open(int split) {
      throw new IllegalStateException("the stage has all its rows");
    }
  }
}
