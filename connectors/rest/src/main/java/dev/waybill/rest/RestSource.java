package dev.waybill.rest;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Rejection;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.source.BatchScan;
import dev.waybill.api.source.LowerBound;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceRequest;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.source.Split;
import dev.waybill.api.source.TableSelection;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.TypeKind;
import dev.waybill.files.format.json.plan.RecordPlan;
import dev.waybill.files.format.json.plan.RecordProfile;
import dev.waybill.files.format.json.plan.RecordReader;
import dev.waybill.files.format.json.plan.RecordSurvey;
import dev.waybill.files.format.json.value.RecordFeed;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** One endpoint of a web API, as one table. */
final class RestSource implements Source {
  private final SourceRequest request;
  private final LoadContext context;
  private final Location location;
  private final RestAddress address;
  private final Requests requests;
  private final List<PageStore> spools = new CopyOnWriteArrayList<>();

  RestSource(SourceRequest request, LoadContext context) {
    this.request = request;
    this.context = context;
    location = request.location();
    if (!request.selection().equals(new TableSelection(List.of(), List.of(), null, null))) {
      throw usage(
          "--query, --from-table, --exclude and --split-by are for a database; choose an API's records in its URL, or with --where");
    }
    address = RestAddress.of(location);
    Paging.validate(request.rest(), address);
    RestCredentials credentials = new RestCredentials(location, address, request.rest());
    requests = new Requests(location.toString(), credentials, request.rest(), context);
  }

  static LoadException usage(String message) {
    return new LoadException(ErrorCode.INVALID_OPTION, message);
  }

  @Override
  public List<SourceTable> tables() {
    return List.of(new Table(address));
  }

  @Override
  public void close() {

    spools.forEach(PageStore::close);
  }

  /** The records from one first page on. Each page is fetched once, however often it is read. */
  private final class Table implements SourceTable {
    private final PageFetcher pages;
    private final PageStore spool;

    Table(RestAddress first) {
      pages = new PageFetcher(location.toString(), first, requests, request);
      spool = new PageStore(pages, context);
      spools.add(spool);
    }

    @Override
    public SourceName name() {
      return SourceName.of(address.lastSegment(), location.toString());
    }

    @Override
    public String variant() {
      return address.withoutSecrets() + " " + PageFetcher.recordsPath(request);
    }

    @Override
    public SourceTable from(LowerBound bound) {
      String parameter = request.rest().cursorParameter();
      return parameter == null ? this : new Table(address.with(parameter, spelled(bound)));
    }

    /**
     * Sends whole seconds, which every API reads. The engine drops the records that then come
     * again.
     */
    private static String spelled(LowerBound bound) {
      TypeKind kind = bound.type().kind();
      String time = kind.hasFraction() ? bound.time(0) : null;
      return time == null
          ? bound.value()
          : time.replace(' ', 'T') + (kind == TypeKind.TIMESTAMPTZ ? "Z" : "");
    }

    @Override
    public boolean isKnownEmpty() {
      return spool.isEmpty();
    }

    @Override
    public Scan plan(ReadRequest read) {
      Origins origins = pages.origins();
      RecordProfile profile = new RecordProfile(request.fileOptions(), read, origins, context);
      RecordSurvey survey = new RecordSurvey(profile, read.evidence(), context);
      try (RecordFeed feed = spool.feed(notice -> {})) {
        survey.observe(feed);
      }
      Rejection rejection = survey.firstRejection();
      if (!profile.hasColumns() && rejection != null) {
        throw LoadException.of(rejection);
      }
      if (!profile.hasColumns()) {
        profile.assumeRequestedColumns();
      }
      if (!profile.hasColumns()) {
        throw new LoadException(
            ErrorCode.NO_ROWS,
            "%s gives no record with a key, so the columns are unknown; check the URL, or name the columns with --type"
                .formatted(location));
      }
      RecordPlan plan = profile.decide(survey.seen());
      List<String> decisions = new ArrayList<>(pages.decisions());
      decisions.addAll(plan.decisions());
      return new RestScan(spool, plan, origins, decisions, context);
    }
  }

  private record RestScan(
      PageStore spool,
      RecordPlan plan,
      Origins origins,
      List<String> decisions,
      LoadContext context)
      implements BatchScan {
    @Override
    public List<Column> columns() {
      return plan.columns();
    }

    @Override
    public List<String> notices() {
      return plan.notices();
    }

    @Override
    public List<String> fileNames() {
      return List.of();
    }

    @Override
    public boolean hasRawText() {
      return true;
    }

    @Override
    public List<Split> splits() {
      return List.of(new Split(0, "every page", 0));
    }

    @Override
    public BatchReader read(Split split, ReadAccount account) {
      return new RecordReader(spool.feed(account::notice), plan, account, 1, context);
    }
  }

  @Override
  public boolean mayBeEmptyByAccident() {
    return true;
  }
}
