package dev.waybill.dist;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Markdown file of the repository, named by its path from the root. */
record ManualPage(String name, String text) {
  static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

  private static final Pattern FENCE = Pattern.compile("(?ms)^```(\\w*)\n(.*?)^```$");
  private static final Pattern HEADING = Pattern.compile("(?m)^(#+) (.+)$");

  /** A fenced block, with the title of the section that it stands in. */
  record Block(String section, String language, String code) {
    /** The commands of a script, each on one line, without the lines that are only comments. */
    List<String> commands() {
      List<String> commands = new ArrayList<>();
      String open = "";
      for (String line : code.replace("\\\n", " ").lines().toList()) {
        open += line + " ";
        if (open.replaceAll("'[^']*'|\"[^\"]*\"|#.*", "").matches("[^'\"]*")) {
          commands.add(open.strip());
          open = "";
        }
      }
      commands.add(open.strip());
      return commands.stream().filter(line -> !line.isEmpty() && !line.startsWith("#")).toList();
    }
  }

  static ManualPage of(String name) {
    try {
      return new ManualPage(name, Files.readString(ROOT.resolve(name)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The pages at the root, the manual and the benchmarks' page. */
  static List<ManualPage> all() throws IOException {
    List<ManualPage> pages = new ArrayList<>();
    for (String folder : List.of("", "docs", "benchmarks")) {
      try (Stream<Path> files = Files.list(ROOT.resolve(folder))) {
        files
            .map(file -> ROOT.relativize(file).toString())
            .filter(file -> file.endsWith(".md"))
            .sorted()
            .forEach(file -> pages.add(of(file)));
      }
    }
    return pages;
  }

  Path path() {
    return ROOT.resolve(name);
  }

  /** The text without its fenced blocks. */
  String prose() {
    return FENCE.matcher(text).replaceAll("");
  }

  /** The titles whose run of {@code #} matches a pattern. */
  List<String> headings(String level) {
    return HEADING
        .matcher(prose())
        .results()
        .filter(heading -> heading.group(1).matches(level))
        .map(heading -> heading.group(2))
        .toList();
  }

  List<Block> blocks() {
    return FENCE
        .matcher(text)
        .results()
        .map(fence -> new Block(sectionAt(fence.start()), fence.group(1), fence.group(2)))
        .toList();
  }

  private String sectionAt(int offset) {
    List<String> above = new ManualPage(name, text.substring(0, offset)).headings("#{1,2}");
    return above.get(above.size() - 1);
  }

  @Override
  public String toString() {
    return name;
  }
}
