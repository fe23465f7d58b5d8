package dev.waybill.sql.legacy;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.LoadContext;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.legacy.BatchStage;
import dev.waybill.api.legacy.ClusterTarget;
import dev.waybill.api.legacy.FilePublisher;
import dev.waybill.api.legacy.HistoryKeeper;
import dev.waybill.api.legacy.InheritanceTarget;
import dev.waybill.api.legacy.KeptParts;
import dev.waybill.api.legacy.KeptStage;
import dev.waybill.api.legacy.MergingStage;
import dev.waybill.api.legacy.OldReceipt;
import dev.waybill.api.legacy.OldStage;
import dev.waybill.api.legacy.OldTarget;
import dev.waybill.api.legacy.OldTransaction;
import dev.waybill.api.legacy.PartKeeper;
import dev.waybill.api.legacy.ReadableStage;
import dev.waybill.api.legacy.RemoteReader;
import dev.waybill.api.legacy.SharedStage;
import dev.waybill.api.legacy.SqlRunner;
import dev.waybill.api.legacy.ViewHolder;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceRequest;
import dev.waybill.api.source.View;
import dev.waybill.api.target.BatchWriter;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.KeptSplits;
import dev.waybill.api.target.LoadHistory;
import dev.waybill.api.target.Publication;
import dev.waybill.api.target.Publisher;
import dev.waybill.api.target.Receipt;
import dev.waybill.api.target.SplitWriter;
import dev.waybill.api.target.Stage;
import dev.waybill.api.target.StagedTable;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.target.TableState;
import dev.waybill.api.target.Target;
import dev.waybill.api.target.Transaction;
import dev.waybill.api.target.WriteAccount;
import dev.waybill.api.target.WriteResult;
import dev.waybill.api.type.Column;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.RowRule;
import dev.waybill.sql.SqlScan;
import dev.waybill.sql.SqlStage;
import dev.waybill.sql.SqlWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A target of the former contract under the present one. It goes with its last user. */
public final class Adapted implements Target {
  private final OldTarget old;
  private final BiFunction<TableName, List<TableName>, Source> tables;
  private final Function<SourceRequest, @Nullable Source> queries;
  private final Map<TableName, KeptParts> claims = new HashMap<>();

  public Adapted(OldTarget old, BiFunction<TableName, List<TableName>, Source> tables) {
    this(old, tables, request -> null);
  }

  public Adapted(
      OldTarget old,
      BiFunction<TableName, List<TableName>, Source> tables,
      Function<SourceRequest, @Nullable Source> queries) {
    this.old = old;
    this.tables = tables;
    this.queries = queries;
  }

  public OldTarget old() {
    return old;
  }

  @Override
  public int maxNameBytes() {
    return old.maxNameBytes();
  }

  @Override
  public @Nullable String dialect() {
    return old.dialect();
  }

  @Override
  public TableName localName(TableName name) {
    return old.localName(name);
  }

  @Override
  public @Nullable String schemaOf(String table) {
    return old.schemaOf(table);
  }

  @Override
  public @Nullable TableName onlyTable() {
    return old.onlyTable();
  }

  @Override
  public boolean replacesColumns() {
    return old.replacesColumns();
  }

  @Override
  public boolean hasTransactionalDdl() {
    return ((SqlRunner) old).hasTransactionalDdl();
  }

  @Override
  public @Nullable ExistingTable describe(TableName name) {
    return old.describe(name);
  }

  @Override
  public boolean isKnownOnlyByReading(TableName name) {
    return old.isKnownOnlyByReading(name)
        || (old instanceof FilePublisher database
            && database.kindOf(name) == Publication.Kind.VIEW);
  }

  @Override
  public List<TableName> childTables(TableName table) {
    return old instanceof InheritanceTarget inheriting ? inheriting.childTables(table) : List.of();
  }

  @Override
  public Source openTable(TableName table, List<TableName> withChildren) {
    return tables.apply(table, withChildren);
  }

  @Override
  public @Nullable Source openQuery(SourceRequest request) {
    return queries.apply(request);
  }

  @Override
  public Source openRemote(SourceRequest request) {
    return ((RemoteReader) old).openRemote(request);
  }

  @Override
  public TablePlan plan(TableRequest request) {
    return old.plan(request);
  }

  @Override
  public void close() {
    old.close();
  }

  @Override
  public LoadHistory history() {
    HistoryKeeper keeper = (HistoryKeeper) old;
    return new LoadHistory() {
      @Override
      public void requireWritable() {
        keeper.requireHistory();
      }

      @Override
      public List<String> waybills(@Nullable String loadId, int limit) {
        return keeper.history(loadId, limit);
      }

      @Override
      public @Nullable TableState state(TableName table) {
        return keeper.state(table);
      }

      @Override
      public boolean isKeptInTables() {
        return keeper.keepsHistoryInTables();
      }

      @Override
      public boolean isShared() {
        return keeper.sharesHistory();
      }
    };
  }

  @Override
  public Publisher publisher() {
    FilePublisher database = (FilePublisher) old;
    return new Publisher() {
      @Override
      public Publication.@Nullable Kind kindOf(TableName name) {
        return database.kindOf(name);
      }

      @Override
      public String identity() {
        return database.identity();
      }

      @Override
      public long rowsOf(TableName name) {
        return database.rowsOf(name);
      }
    };
  }

  @Override
  public KeptSplits claim(TableName table) {
    KeptParts parts = ((PartKeeper) old).claim(table);
    claims.put(table, parts);
    return new KeptSplits() {
      @Override
      public @Nullable String heading() {
        return parts.heading();
      }

      @Override
      public Set<Integer> finished() {
        return parts.finished();
      }

      @Override
      public String note(int split) {
        return parts.note(split);
      }

      @Override
      public void start(TablePlan plan, String heading) {
        parts.start(plan, heading);
      }
    };
  }

  @Override
  public Transaction begin() {
    return new Load();
  }

  private final class Load implements Transaction {
    private @Nullable OldTransaction begun = claims.isEmpty() ? old.begin() : null;

    private OldTransaction real() {
      if (begun == null) {
        begun = old.begin();
      }
      return begun;
    }

    @Override
    public int maxTables() {
      return real().maxTables();
    }

    @Override
    public List<TableName> prepare(List<TableName> names) {
      if (claims.isEmpty() && old instanceof PartKeeper keeper) {
        keeper.discardParts(real(), names);
      }
      return real().prepare(names);
    }

    @Override
    public void addView(TableName name, View view, Mode mode) {
      ((ViewHolder) old).addView(real(), name, view, mode);
    }

    @Override
    public void publish(Publication publication) {
      ((FilePublisher) old).publish(real(), publication);
    }

    @Override
    public void execute(String statement) {
      ((SqlRunner) old).execute(real(), statement);
    }

    @Override
    public void commit(@Nullable HistoryEntry entry) {
      if (entry != null) {
        ((HistoryKeeper) old).record(real(), entry);
      }
      real().commit();
    }

    @Override
    public @Nullable Long snapshot() {
      return real().snapshot();
    }

    @Override
    public void close() {
      if (begun != null) {
        begun.close();
      }
    }

    @Override
    public Stage stage(TablePlan plan) {
      KeptParts parts = claims.get(plan.request().name());
      if (parts != null) {
        return new Stage() {
          @Override
          public int maxWriters() {
            return parts.maxOpen();
          }

          @Override
          public SplitWriter open(int split) {
            KeptParts.Part part = parts.open(plan, split);
            return writer(
                part,
                0,
                (receipt, note) -> {
                  long rows = part.seal(List.of(receipt));
                  part.keep(note);
                  return Receipt.of(split, rows);
                },
                part::close);
          }

          @Override
          public StagedTable seal(List<Receipt> receipts) {
            return new Sealed(plan, parts.stage(real(), plan), List.of());
          }
        };
      }
      OldStage stage = real().stage(plan);
      List<OldReceipt> written = new ArrayList<>();
      return new Stage() {
        @Override
        public int maxWriters() {
          return stage instanceof BatchStage batches ? batches.maxWriters() : 1;
        }

        @Override
        public SplitWriter open(int split) {
          return writer(
              stage,
              split,
              (receipt, note) -> {
                written.add(receipt);
                return Receipt.of(split, receipt.rows());
              },
              () -> {});
        }

        @Override
        public StagedTable seal(List<Receipt> receipts) {
          return new Sealed(plan, stage, written);
        }
      };
    }

    @Override
    public Stage stageForTasks(TablePlan plan) {
      SharedStage stage = ((ClusterTarget) old).share(real(), plan);
      return new Stage() {
        @Override
        public SplitWriter open(int split) {
          throw new UnsupportedOperationException();
        }

        @Override
        public SplitWriter.Opener opener() {
          return new TaskOpener(stage.opener());
        }

        @Override
        public StagedTable seal(List<Receipt> receipts) {
          List<OldReceipt> all = new ArrayList<>();
          for (Receipt receipt : receipts) {
            stage.adopt(receipt.files());
            all.add(OldReceipt.of(all.size(), receipt.rows()));
          }
          return new Sealed(plan, stage, all);
        }
      };
    }
  }

  private record TaskOpener(SharedStage.Opener opener) implements SplitWriter.Opener {
    @Override
    public SplitWriter open(TablePlan plan, int split, String name, LoadContext context) {
      SharedStage.Attempt attempt = opener.open(plan, name, context);
      Writer writer =
          writer(
              attempt.stage(),
              0,
              (receipt, note) -> new Receipt(split, receipt.rows(), attempt.handOver()),
              attempt::close);
      writer.sealsAtOnce = true;
      return writer;
    }
  }

  private static Writer writer(
      OldStage stage, int number, BiFunction<OldReceipt, String, Receipt> finish, Runnable close) {
    Writer writer = stage instanceof SqlStage ? new OfSql() : new OfBatches();
    writer.stage = stage;
    writer.number = number;
    writer.finish = finish;
    writer.close = close;
    return writer;
  }

  /** The stage behind a writer. */
  public static OldStage stageOf(SplitWriter writer) {
    return ((Writer) writer).stage;
  }

  /** Notes the rows that went around a writer. */
  public static long wrote(SplitWriter writer, long rows) {
    return ((Writer) writer).wrote(OldReceipt.of(0, rows));
  }

  private static Scan read(OldStage stage) {
    Scan scan = ((ReadableStage) stage).readBack();
    if (!(stage instanceof SqlStage sql && scan instanceof SqlScan rows)) {
      return scan;
    }
    return new SqlScan() {
      @Override
      public List<Column> columns() {
        return rows.columns();
      }

      @Override
      public DuckDb connection() {
        return sql.connection();
      }

      @Override
      public String open(DuckDb connection, ReadAccount account, Closer closer) {
        return rows.open(connection, account, closer);
      }
    };
  }

  @SuppressWarnings("NullAway")
  private abstract static class Writer implements SplitWriter {
    OldStage stage;
    int number;
    BiFunction<OldReceipt, String, Receipt> finish;
    Runnable close;
    OldReceipt receipt;
    boolean sealsAtOnce;

    long wrote(OldReceipt written) {
      receipt = written;
      return sealsAtOnce ? stage.seal(List.of(written)) : written.rows();
    }

    @Override
    public Scan readBack() {
      return read(stage);
    }

    @Override
    public Receipt finish(String note) {
      return finish.apply(receipt, note);
    }

    @Override
    public void close() {
      close.run();
    }
  }

  private static final class OfBatches extends Writer implements BatchWriter {
    @Override
    public long write(BatchReader batches, WriteAccount account) {
      return wrote(((BatchStage) stage).write(number, batches, account));
    }
  }

  private static final class OfSql extends Writer implements SqlWriter {
    @Override
    public DuckDb connection() {
      return ((SqlStage) stage).connection();
    }

    @Override
    public List<RowRule> rules() {
      return ((SqlStage) stage).rules();
    }

    @Override
    public long write(String query, boolean mayReadTarget, Supplier<OptionalLong> rowBytes) {
      return wrote(((SqlStage) stage).write(query, mayReadTarget, rowBytes));
    }
  }

  private static final class Sealed implements StagedTable {
    private final TableRequest request;
    private final OldStage stage;
    private final long rows;

    Sealed(TablePlan plan, OldStage stage, List<OldReceipt> receipts) {
      this.request = plan.request();
      this.stage = stage;
      rows = stage.seal(receipts);
    }

    @Override
    public long rows() {
      return rows;
    }

    @Override
    public boolean holds(String condition) {
      return stage.holds(condition);
    }

    @Override
    public Scan readBack() {
      return read(stage);
    }

    @Override
    public boolean repeatsKeys() {
      return !stage.holds(
          request.mergeKey().stream()
              .map(DuckDbSql::identifier)
              .collect(joining(", ", "count(*) = count(DISTINCT ROW(", "))")));
    }

    @Override
    public WriteResult apply() {
      WriteResult result;
      if (request.mode() == Mode.MERGE && request.existing() != null) {
        result = WriteResult.merged(((MergingStage) stage).merge());
      } else {
        long taken = stage instanceof KeptStage whole ? whole.deliver() : rows;
        result =
            WriteResult.replaced(
                taken,
                request.mode() == Mode.REPLACE && request.existing() != null
                    ? stage.rowsRemoved()
                    : 0);
      }
      return stage instanceof KeptStage whole ? result.withNotices(whole.notices()) : result;
    }
  }
}
