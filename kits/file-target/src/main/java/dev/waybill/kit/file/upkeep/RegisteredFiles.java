package dev.waybill.kit.file.upkeep;

import static java.util.stream.Collectors.joining;

import dev.waybill.files.io.FilePaths;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files that a table lists where their user had put them. */
public final class RegisteredFiles {
  private RegisteredFiles() {}

  /**
   * Tells the paths that {@link UpkeepOptions#deleteRegistered} names.
   *
   * @param toPath as {@link ResolvingFileIo#adopt}
   */
  public static Predicate<String> named(List<String> names, UnaryOperator<String> toPath) {
    return names.stream()
        .map(toPath)
        .flatMap(path -> Stream.of(path, FilePaths.real(path)))
        .map(
            path ->
                Stream.of(path.replaceFirst("/$", "").split("\\*", -1))
                    .map(Pattern::quote)
                    .collect(joining("[^/]*")))
        .map(pattern -> Pattern.compile(pattern + "(/.*)?", Pattern.DOTALL).asMatchPredicate())
        .reduce(path -> false, Predicate::or);
  }
}
