package dev.waybill.ducklake.write;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.connector.TargetRequest;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceRequest;
import dev.waybill.api.target.ExistingColumn;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.DataType;
import dev.waybill.ducklake.catalog.CatalogAddress;
import dev.waybill.ducklake.commit.LakeCommit;
import dev.waybill.ducklake.commit.LakeHistory;
import dev.waybill.ducklake.commit.PendingFiles;
import dev.waybill.ducklake.metadata.LakeField;
import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.ducklake.metadata.LakeStore;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.ducklake.metadata.OpenLake;
import dev.waybill.ducklake.read.LakeSource;
import dev.waybill.kit.file.FileTarget;
import dev.waybill.kit.file.commit.PendingCommit;
import dev.waybill.kit.file.history.HistoryStore;
import dev.waybill.kit.file.resume.KeptFolders;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A lake as a target. It plans on one snapshot, and holds the catalog again only to commit. */
public final class LakeTarget extends FileTarget<LakeTableDesign> {
  private final OpenLake lake;
  private final OutputOptions options;
  private final LakeHistory history;

  private LakeTarget(OpenLake lake, OutputOptions options, LakeHistory history) {
    super(lake.context());
    this.lake = lake;
    this.options = options;
    this.history = history;
  }

  public static LakeTarget open(TargetRequest request, LoadContext context) {
    CatalogAddress address = new CatalogAddress(request.location(), context);
    LakeStore store = new LakeStore(context);
    Map<Long, List<String>> states = new HashMap<>();
    LakeMetadata metadata =
        LakeMetadata.toWrite(
            address,
            store,
            request.lake(),
            context,
            (catalog, found) ->
                states.putAll(LakeHistory.stateRecords(catalog, found.head().id())));
    OpenLake lake = new OpenLake(address, store, metadata, request.lake(), context);
    LakeTarget target =
        new LakeTarget(lake, request.outputOptions(), new LakeHistory(lake, states));
    if (request.writable()) {
      target.sweepKeptSplits();
      if (!metadata.isNew()) {
        new PendingFiles(lake).tidy();
      }
    }
    return target;
  }

  @Override
  public @Nullable ExistingTable describe(TableName name) {
    LakeTable table = lake.metadata().table(name);
    if (table == null) {
      return null;
    }
    boolean inDefaultSchema =
        lake.metadata().schemaFor(name).name().equals(LakeMetadata.DEFAULT_SCHEMA);
    return new ExistingTable(
        new TableName(inDefaultSchema ? null : table.schema(), table.name().name()),
        table.fields().stream().map(LakeTarget::describe).toList());
  }

  private static ExistingColumn describe(LakeField field) {
    DataType type = field.type();
    return new ExistingColumn(
        field.name(),
        type.toString(),
        type,
        ExistingColumn.Filling.of(field.nullable(), field.hasDefault(), false));
  }

  @Override
  public Source openTable(TableName table, List<TableName> withChildren) {
    return LakeSource.openStored(table, lake.address(), lake.options().dataPath(), lake.context());
  }

  @Override
  public Source openQuery(SourceRequest request) {
    return LakeSource.openQuery(
        request, lake.address(), lake.metadata(), lake.options().dataPath(), lake.context());
  }

  @Override
  protected LakeTableDesign design(TableRequest request) {
    lake.requireMessage();
    if (LakeCommit.waiting(lake.address()).stream()
        .anyMatch(earlier -> earlier.changes(request.name()))) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "an earlier load of the same snapshot writes table %s too; load both sources in one, or give this load a snapshot of its own"
              .formatted(request.name()));
    }
    return new LakeTableDesign(
        request, lake.metadata(), options.partitionBy(), lake.address(), lake.context().timeZone());
  }

  @Override
  protected PendingCommit<LakeTableDesign> startCommit(List<LakeTableDesign> tables) {
    return new LakeLoad(lake, options, tables);
  }

  @Override
  protected HistoryStore historyStore() {
    return history;
  }

  @Override
  protected KeptFolders keptFolders() {
    return new KeptFolders(
        PendingFiles.root(lake),
        ".waybill-kept-" + lake.address().identity() + "-",
        table -> LakeMetadata.key(table).spelling());
  }
}
