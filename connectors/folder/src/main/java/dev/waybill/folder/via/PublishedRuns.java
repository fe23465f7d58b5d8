package dev.waybill.folder.via;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.source.TableSelection;
import dev.waybill.api.target.Stage;
import dev.waybill.api.target.TableState;
import dev.waybill.api.target.Target;
import dev.waybill.files.commit.JsonText;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * The files that one published name has had. It commits with the view or table.
 *
 * @param rows those in the current files, or {@link Stage#UNKNOWN}
 * @param previous which a reader who began before the last commit may still need
 * @param expired removed after the commit, and again by the next run in case that failed
 */
record PublishedRuns(
    TableName name,
    long version,
    long rows,
    List<String> current,
    List<String> previous,
    List<String> expired) {
  private static final int FORMAT = 1;

  static PublishedRuns read(TableName name, Target target) {
    TableState state = target.history().state(stateName(name));
    PublishedRuns none =
        new PublishedRuns(
            name,
            state == null ? 0 : state.version(),
            Stage.UNKNOWN,
            List.of(),
            List.of(),
            List.of());
    if (state == null) {
      return none;
    }
    try {
      JsonNode json = new ObjectMapper().readTree(state.text());
      if (json.path("format").asInt() == FORMAT) {
        // In a copy of a database, the files are still the original's.
        return json.path("database").asText().equals(target.publisher().identity())
            ? new PublishedRuns(
                name,
                state.version(),
                json.path("rows").asLong(Stage.UNKNOWN),
                texts(json.path("current")),
                texts(json.path("previous")),
                texts(json.path("expired")))
            : none;
      }
    } catch (JsonProcessingException e) {
      // Refused below.
    }
    throw new LoadException(
        ErrorCode.TARGET_FAILED,
        "the record of the files of %s is damaged or from a later version of Waybill; publish with the version that wrote it"
            .formatted(name));
  }

  /** Apart from the state that loads into a table of this name keep. */
  private static TableName stateName(TableName name) {
    return new TableName(
        TableSelection.OWN_SCHEMA + "_published_" + Objects.toString(name.schema(), "main"),
        name.name());
  }

  private static List<String> texts(JsonNode array) {
    List<String> texts = new ArrayList<>();
    array.forEach(text -> texts.add(text.asText()));
    return texts;
  }

  /**
   * @param leftOver expired files that are still there
   */
  PublishedRuns followedBy(long newRows, List<String> newFiles, List<String> leftOver) {
    List<String> old = new ArrayList<>(leftOver);
    old.addAll(previous);
    return new PublishedRuns(name, version + 1, newRows, newFiles, current, old);
  }

  TableState state(Target target) {
    return new TableState(
        stateName(name),
        version,
        "{\"format\":%s,\"database\":%s,\"rows\":%s,\"current\":%s,\"previous\":%s,\"expired\":%s}"
            .formatted(
                FORMAT,
                JsonText.string(target.publisher().identity()),
                rows,
                json(current),
                json(previous),
                json(expired)));
  }

  private static String json(List<String> files) {
    return files.stream().map(JsonText::string).collect(joining(",", "[", "]"));
  }
}
