package dev.waybill.engine.plan;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.run.DigestText;
import dev.waybill.api.source.FileSet;
import dev.waybill.api.source.ReadRequest.Evidence;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.target.ColumnChange;
import dev.waybill.api.target.KeptSplits;
import dev.waybill.engine.request.Connectors;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.engine.resume.Fingerprints;
import dev.waybill.engine.resume.Heading;
import dev.waybill.files.commit.ResumeNotes;
import dev.waybill.sql.scan.ResumableScan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code --resume} for one table: divides it into splits, and decides whether kept ones count. */
public final class Resumption {
  /** A merge's key is in several splits; the load starts again with the table in one. */
  public static final class KeysRepeatException extends RuntimeException {
    KeysRepeatException() {
      super(null, null, false, false);
    }
  }

  private static final String ABSENT = "--absent";

  private final LoadRequest request;
  private final TableName name;
  private final KeptSplits kept;
  private final Map<String, String> options;
  private final boolean onlyNewFiles;
  private final boolean wasBegun;
  private final boolean predatesAbsent;
  private final List<String> notices = new ArrayList<>();

  /** Empty unless the source is files. */
  private Map<String, String> files = Map.of();

  private @Nullable String sourceDigest;
  private @Nullable Heading heading;
  private Evidence evidence = Evidence.SAMPLE;
  private boolean keysRepeat;

  /** The splits that an earlier run finished, and that still count. */
  private int inherited;

  Resumption(LoadRequest request, TableName name, KeptSplits kept) {
    this.request = request;
    this.name = name;
    this.kept = kept;
    options = new TreeMap<>(Fingerprints.options(request));
    onlyNewFiles = request.has(LoadRequest.Flag.NEW_FILES);
    String text = kept.heading();
    wasBegun = text != null;
    heading = text == null ? null : ResumeNotes.read(text, Heading.class, name);
    inherited = kept.finished().size();
    predatesAbsent = heading != null && inherited > 0 && !heading.options().containsKey(ABSENT);
    if (request.mode() == Mode.MERGE && !predatesAbsent) {
      options.put(ABSENT, DigestText.digest(Connectors.absent(request).label()));
    }
    if (heading != null) {
      refuse(ErrorCode.INVALID_OPTION, heading.changedOption(options));
    }
  }

  /** Whether the kept splits are of a release that did not mark what their rows lack. */
  boolean predatesAbsent() {
    return predatesAbsent;
  }

  /** Where no split is finished, there is nothing to lose by starting anew. */
  private void refuse(ErrorCode code, @Nullable String difference) {
    if (difference != null) {
      if (inherited > 0) {
        throw ResumeNotes.cannotResume(code, name, difference);
      }
      heading = null;
    }
  }

  /** With {@code --new-files}, later arrivals must not keep a load from being finished. */
  SourceTable narrow(SourceTable source) {
    if (!onlyNewFiles || heading == null || inherited == 0 || !(source instanceof FileSet all)) {
      return source;
    }
    notices.add("files that arrived after the unfinished load began are left for the next load");
    return all.only(heading.files().keySet());
  }

  /**
   * Checks that the source is that of the kept splits, and takes over what their load had learnt.
   */
  void recognise(@Nullable SourceTable source, @Nullable Evolution evolution) {
    files = source instanceof FileSet set ? new TreeMap<>(set.versions()) : Map.of();
    sourceDigest = source == null ? null : Fingerprints.source(request, source);
    if (heading != null) {
      refuse(ErrorCode.INVALID_OPTION, heading.changedSource(sourceDigest));
    }
    if (heading != null) {
      refuse(ErrorCode.SOURCE_FAILED, heading.changedFile(files));
    }
    if (heading != null) {
      evidence = heading.evidence();
      keysRepeat = heading.keysRepeat();
      if (evolution != null) {
        evolution.knowTooNarrow(heading.widened());
      }
    }
  }

  /** How much input to plan from: at least as much as the kept splits were planned from. */
  Evidence raise(Evidence wanted) {
    if (wanted == Evidence.EVERYTHING) {
      evidence = wanted;
    }
    return evidence;
  }

  /** A load is finished by the rules under which it began. */
  public boolean beganInFirstRelease() {
    return heading != null && !heading.allDateSpellings();
  }

  /** Makes the target ready for the table's splits, and returns them all, kept or not. */
  public List<Scan> start(PlannedTable table) {
    String undivided = whyUndivided(table);
    List<Scan> divided =
        files.isEmpty() ? List.of(table.scan()) : ResumableScan.splitsOf(table.scan());
    List<Scan> splits = undivided == null ? divided : List.of(table.scan());
    if (splits.size() < divided.size()) {
      notices.add("--resume keeps this table only as a whole, since " + undivided);
    }
    Heading now =
        new Heading(
            options,
            sourceDigest,
            files,
            digest(table, splits.size()),
            evidence,
            table.target().request().changes().stream()
                .filter(change -> change.kind() != ColumnChange.Kind.ADD)
                .map(
                    change ->
                        Evolution.need(
                            change.column(), change.kind() == ColumnChange.Kind.ALLOW_NULL))
                .toList(),
            keysRepeat,
            !beganInFirstRelease());
    if (heading == null || !heading.plan().equals(now.plan())) {
      if (heading != null && inherited > 0) {
        giveUpInherited(heading, now);
      }
      kept.start(table.target(), ResumeNotes.write(now));
      heading = now;
    }
    return splits;
  }

  private @Nullable String whyUndivided(PlannedTable table) {
    if (table.filter() != null && !table.filter().worksRowByRow()) {
      return "--select or --where may look at several rows at once";
    }
    if (table.deduplication() != null && table.deduplication().hasCursor()) {
      return "--cursor needs all of its rows at once";
    }
    return keysRepeat ? "a key stands in several files" : null;
  }

  private String digest(PlannedTable table, int splits) {
    return Fingerprints.plan(
        splits,
        table.scanned().columns(),
        // A database's decisions are left out: they depend on --jobs, and change no row.
        files.isEmpty()
            ? (request.has(LoadRequest.Flag.MIGRATE) ? table.target().statements() : null)
            : Stream.concat(
                    table.scan().decisions().stream(), table.text().withoutDecimalPoint().stream())
                .toList(),
        table.target(),
        requireNonNull(table.increment()).version());
  }

  /**
   * Discards the finished splits if this load's own rows changed the plan, and refuses any other
   * change.
   */
  private void giveUpInherited(Heading old, Heading now) {
    boolean learnt =
        now.evidence() != old.evidence()
            || now.keysRepeat() != old.keysRepeat()
            || !now.widened().equals(old.widened());
    refuse(
        ErrorCode.COLUMN_MISMATCH,
        learnt ? null : "the table, or the columns of its source, are not as they were");
    notices.add(
        "read again %s that an earlier run had finished, as later rows changed the plan"
            .formatted(Texts.count(inherited, "part")));
    inherited = 0;
  }

  /** Has the table read again in one split, so that repeated keys can be found. */
  public KeysRepeatException keysRepeat() {
    keysRepeat = true;
    return new KeysRepeatException();
  }

  public KeptSplits kept() {
    return kept;
  }

  /** What the waybill says of resuming, for a table of so many splits. */
  public List<String> notices(int splits) {
    List<String> all = new ArrayList<>(notices);
    if (inherited > 0) {
      all.add(
          files.isEmpty()
              ? "kept as an earlier run read it, so it may be older than the load's other tables"
              : "resumed: an earlier run had finished %s of %s"
                  .formatted(inherited, Texts.count(splits, "part")));
    } else if (wasBegun && files.isEmpty()) {
      all.add("read again from its start, as the snapshot of the run that began it is gone");
    }
    return all;
  }
}
