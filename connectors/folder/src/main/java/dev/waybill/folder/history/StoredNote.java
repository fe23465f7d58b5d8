package dev.waybill.folder.history;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.files.commit.JsonText;
import dev.waybill.files.io.FilePaths;
import dev.waybill.files.io.StoredFile;
import dev.waybill.kit.file.history.StateChain;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A committed note. It is one JSON object, and is never changed. */
record StoredNote(NoteName name, StoredFile file) {
  private static final int VERSION = 1;
  private static final int READS_AT_ONCE = 16;

  /**
   * @param state a record of a {@link StateChain}, if the load changed the state
   */
  record Content(String key, @Nullable String state, String waybill) {
    String text() {
      return "{\"version\":%s,\"key\":%s,\"state\":%s,\"waybill\":%s}\n"
          .formatted(
              VERSION, JsonText.string(key), JsonText.string(state), JsonText.string(waybill));
    }
  }

  /** The notes among the files of a history's folder. */
  static List<StoredNote> among(List<StoredFile> files) {
    List<StoredNote> notes = new ArrayList<>();
    for (StoredFile file : files) {
      NoteName name = NoteName.parse(FilePaths.lastStep(file.name()));
      if (name != null) {
        notes.add(new StoredNote(name, file));
      }
    }
    return notes;
  }

  /** Does the same for each item, side by side, as each may take requests to a store. */
  static <T, R> List<R> readAll(List<T> items, Function<T, R> reader) {
    return Threads.map("history", items, READS_AT_ONCE, reader);
  }

  Content read() {
    Content content = readUnlessDamaged();
    if (content == null) {
      throw new LoadException(
          ErrorCode.TARGET_FAILED,
          "%s, a note in a table's history, is damaged; restore it, or delete the folder that it is in and load with --mode replace"
              .formatted(Texts.printable(file.name())));
    }
    return content;
  }

  /** Null if the file holds no note of any version. */
  @Nullable Content readUnlessDamaged() {
    JsonNode note;
    try (InputStream text = file.open()) {
      note = TableWaybills.Json.MAPPER.readTree(text);
    } catch (JsonProcessingException e) {
      return null;
    } catch (IOException e) {
      throw LoadException.ofFile(
          ErrorCode.TARGET_FAILED, "cannot read " + Texts.printable(file.name()), e);
    }
    if (!note.path("version").isInt()) {
      return null;
    }
    if (note.path("version").asInt() != VERSION) {
      throw new LoadException(
          ErrorCode.TARGET_FAILED,
          "%s, a note in a table's history, is from a later version of Waybill; load with the version that wrote it"
              .formatted(Texts.printable(file.name())));
    }
    return new Content(
        note.path("key").asText(), note.path("state").textValue(), note.path("waybill").asText());
  }
}
