package dev.waybill.engine.rejects;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Rejection;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.source.SourceName;
import dev.waybill.engine.plan.IdleTable;
import dev.waybill.engine.plan.PlannedTable;
import dev.waybill.engine.plan.Planner;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.engine.request.NameTokens;
import dev.waybill.files.disk.CommitLock;
import dev.waybill.files.disk.Disk;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The bad rows of one attempt: in one file, or in several if {@code --rejects} names the table. */
public final class RejectsFiles implements Rejects, AutoCloseable {
  private final long limit;
  private final Cancellation cancellation;
  private final Map<TableName, Path> names = new HashMap<>();
  private final Map<Path, RejectsFile> files = new LinkedHashMap<>();
  private final Map<TableName, ReplayHints> hints = new HashMap<>();
  private final Set<Path> sweptFolders = new HashSet<>();
  private long count;

  private RejectsFiles(long limit, Cancellation cancellation) {
    this.limit = limit;
    this.cancellation = cancellation;
  }

  /** Starts the request's files, if it asks for any. */
  public static @Nullable RejectsFiles open(
      LoadRequest request, Planner.Plan plan, String loadId, LoadContext context) {
    Path template = request.rejectsFile();
    if (template == null) {
      return null;
    }
    RejectsFiles rejects = new RejectsFiles(request.maxRejects().rows(), context.cancellation());
    List<PlannedTable> tables = plan.tables();
    NameTokens tokens = NameTokens.of(request, context);
    Set<Path> all = new LinkedHashSet<>();
    for (PlannedTable table : tables) {
      Path file = name(template, table.source(), loadId, tokens);
      rejects.names.put(table.name(), file);
      all.add(file);
      rejects.hints.put(table.name(), new ReplayHints(request, table));
    }
    Map<TableName, List<Rejection>> badFiles = new LinkedHashMap<>();
    tables.forEach(
        table -> badFiles.put(table.name(), requireNonNull(table.increment()).badFiles()));
    for (IdleTable table : plan.idle()) {
      Path file = name(template, table.source(), loadId, tokens);
      rejects.names.put(table.name(), file);
      badFiles.put(table.name(), table.increment().badFiles());
      if (!table.increment().badFiles().isEmpty()) {
        all.add(file);
      }
    }
    // A load with nothing new has no bad rows either, and its file says so.
    if (tables.isEmpty() && !NameTokens.dependsOnSource(template.toString())) {
      all.add(name(template, SourceName.of(null, "the source"), loadId, tokens));
    }
    List<String> used = new ArrayList<>(List.of(request.target().afterScheme()));
    request.sources().forEach(location -> used.add(location.afterScheme()));
    tables.forEach(table -> used.addAll(table.scan().fileNames()));
    try {
      for (Path file : all) {
        requireUsable(file, used);
        rejects.start(file, Disk.name(template), loadId, context.loadId());
      }
      badFiles.forEach((table, bad) -> bad.forEach(file -> rejects.add(table, file)));
    } catch (RuntimeException e) {
      rejects.close();
      throw e;
    }
    return rejects;
  }

  private static Path name(Path template, SourceName source, String loadId, NameTokens tokens) {
    String name = template.toString();
    String filled =
        NameTokens.fill(
            name,
            token ->
                RejectsFile.namePart(
                    token.equals("load_id") ? loadId : tokens.value(token, source, "--rejects")));
    return filled.equals(name) ? template : Disk.resolve(Path.of(""), filled);
  }

  /** Refuses what is no plain file, and the load's own inputs. */
  private static void requireUsable(Path file, List<String> inputs) {
    if (!Files.exists(file)) {
      return;
    }
    if (!Files.isRegularFile(file)) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "--rejects %s is not a plain file; name one, such as rejects.jsonl".formatted(file));
    }
    try {
      for (String input : inputs) {
        if (new File(input).exists() && Files.isSameFile(file, Path.of(input))) {
          throw new LoadException(
              ErrorCode.INVALID_OPTION,
              "--rejects %s would overwrite a file that this load uses; name another"
                  .formatted(file));
        }
      }
    } catch (IOException e) {
      throw LoadException.ofFile(ErrorCode.SOURCE_FAILED, "cannot read " + file, e);
    }
  }

  /** Unfinished files are named after the template, so that the next run finds a killed one's. */
  private void start(Path name, String template, String loadId, String runId) {
    String prefix = "." + template + ".";
    try {
      // A link stays, and the file behind it is replaced.
      Path file = Files.exists(name) ? name.toRealPath() : name.toAbsolutePath();
      // Under the lock, no sweep finds a new file before its load has locked it.
      try (CommitLock lock = RejectsFile.lock(file.resolveSibling(template), cancellation)) {
        Path folder = requireNonNull(file.getParent());
        if (sweptFolders.add(folder)) {
          Pattern unfinished = Pattern.compile(Pattern.quote(prefix) + "[0-9a-f]{24}(-\\d+)?");
          Disk.children(folder).stream()
              .filter(other -> unfinished.matcher(Disk.name(other)).matches())
              .forEach(RejectsFile::removeIfAbandoned);
        }
        Path own = folder.resolve(prefix + runId + "-" + files.size());
        files.put(name, new RejectsFile(file, own, loadId));
      }
    } catch (IOException e) {
      throw RejectsFile.failure(name, e);
    }
  }

  /** The file that all tables share; null if there is no such one. */
  public @Nullable Path onlyFile() {
    return files.size() == 1 ? files.keySet().iterator().next() : null;
  }

  @Override
  public Path fileOf(TableName table) {
    return requireNonNull(names.get(table));
  }

  @Override
  public synchronized void add(TableName table, Rejection rejection) {
    if (count >= limit) {
      throw new LoadException(
          ErrorCode.TOO_MANY_REJECTS,
          "more than %s rejected, so nothing was loaded; mend them or raise --max-rejects. The first %s"
              .formatted(
                  Texts.count(limit, "row") + (limit == 1 ? " was" : " were"),
                  limit == 0
                      ? "is " + rejection.message()
                      : "%s in %s, and the next is %s"
                          .formatted(
                              limit == 1 ? "is" : "are", filesWithRows(), rejection.message())));
    }
    count++;
    requireNonNull(files.get(fileOf(table)))
        .add(table, rejection, rejection.rawText() == null ? null : hints.get(table));
  }

  private String filesWithRows() {
    return files.entrySet().stream()
        .filter(file -> file.getValue().hasRows())
        .map(file -> file.getKey().toString())
        .collect(joining(", "));
  }

  /** Keeps the rows that explain why the load is refused. */
  public synchronized void keepRows() {
    files.values().stream().filter(RejectsFile::hasRows).forEach(file -> file.keep(cancellation));
  }

  /**
   * Keeps all files and then commits, so that no row is ever nowhere. If the commit is known to
   * have failed, the earlier files come back.
   */
  public synchronized void keepWith(Runnable commit) {
    try {
      files.values().forEach(file -> file.keep(cancellation));
      commit.run();
    } catch (LoadException e) {
      if (e.code() != ErrorCode.COMMIT_UNKNOWN) {
        files.values().forEach(RejectsFile::withdraw);
      }
      throw e;
    }
  }

  @Override
  public synchronized void close() {
    files.values().forEach(RejectsFile::close);
  }
}
