package dev.waybill.files.format.excel;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.files.format.InputFile;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** The zip archive that a workbook is: XML parts, which name each other through links. */
final class Archive implements AutoCloseable {
  /**
   * @param kind the last word of the link's type, such as {@code worksheet}
   */
  record Link(String kind, String part) {}

  private final String name;
  private final LoadContext context;
  private final Checking checking;
  private final ZipFile zip;
  private final Map<String, ZipEntry> entries = new HashMap<>();
  private final Map<String, CompletableFuture<Void>> checks = new LinkedHashMap<>();

  /**
   * Whether parts are checked whole, also where only their start is read. A load asks for that
   * once, before it reads rows, which keeps damage from passing as data.
   */
  enum Checking {
    WHOLE_PARTS,
    WHILE_READING
  }

  Archive(InputFile file, Checking checking, LoadContext context) {
    this.checking = checking;
    name = file.name();
    this.context = context;
    Path path = file.local();
    try {
      zip = new ZipFile(path.toFile());
    } catch (IOException e) {
      throw failure(e);
    }
    zip.stream().forEach(entry -> entries.put(normalize(entry.getName()), entry));
  }

  String name() {
    return name;
  }

  LoadContext context() {
    return context;
  }

  Xml open(String part) {
    ZipEntry entry = entries.get(part);
    if (entry == null) {
      throw damaged("its part " + Texts.quote(part) + " is missing", null);
    }
    if (checking == Checking.WHOLE_PARTS && !checks.containsKey(part)) {
      checks.put(part, CompletableFuture.runAsync(() -> check(entry, part), context.workers()));
    }
    return new Xml(stream(entry, part), part, this);
  }

  private void check(ZipEntry entry, String part) {
    try (PartStream in = stream(entry, part)) {
      in.check();
    }
  }

  private PartStream stream(ZipEntry entry, String part) {
    try {
      return new PartStream(zip.getInputStream(entry), entry, part, this, context.workers());
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Fails if a part that was opened is damaged. That is then the cause of any other failure. */
  void awaitChecks() {
    checks.values().forEach(Threads::await);
  }

  /** The links of a part, by id. The archive itself is the part with no name. */
  Map<String, Link> links(String part) {
    String folder = part.substring(0, part.lastIndexOf('/') + 1);
    String list = folder + "_rels/" + part.substring(folder.length()) + ".rels";
    Map<String, Link> links = new LinkedHashMap<>();
    if (!entries.containsKey(list)) {
      return links;
    }
    try (Xml xml = open(list)) {
      while (xml.nextElement()) {
        if (xml.is("Relationship")) {
          String type = xml.attribute("Type", "");
          String target = xml.attribute("Target", "");
          links.put(
              xml.attribute("Id", ""),
              new Link(
                  type.substring(type.lastIndexOf('/') + 1),
                  normalize(target.startsWith("/") ? target : folder + target)));
        }
      }
    }
    return links;
  }

  /** Part names ignore letter case, and links may be relative. */
  private static String normalize(String path) {
    Deque<String> steps = new ArrayDeque<>();
    for (String step : path.toLowerCase(Locale.ROOT).split("[/\\\\]", -1)) {
      if (step.equals("..")) {
        steps.pollLast();
      } else if (!step.isEmpty() && !step.equals(".")) {
        steps.add(step);
      }
    }
    return String.join("/", steps);
  }

  LoadException notXlsx() {
    return notXlsx(name);
  }

  static LoadException notXlsx(String name) {
    return new LoadException(
        ErrorCode.MALFORMED_INPUT,
        name + ": not an xlsx workbook; save it as .xlsx, or name its format with --format");
  }

  LoadException damaged(String how, @Nullable Throwable cause) {
    return Workbook.damaged(name, how, cause);
  }

  LoadException failure(IOException e) {
    return e instanceof ZipException || e instanceof EOFException
        ? damaged("its zip archive is cut short or corrupt", e)
        : LoadException.ofFile(ErrorCode.SOURCE_FAILED, "cannot read " + name, e);
  }

  @Override
  public void close() {
    checks.values().forEach(check -> check.exceptionally(unasked -> null).join());
    try {
      zip.close();
    } catch (IOException e) {
      throw failure(e);
    }
  }
}
