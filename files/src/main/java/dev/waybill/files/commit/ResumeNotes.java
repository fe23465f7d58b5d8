package dev.waybill.files.commit;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;

/**
 * The stored form of what {@code --resume} notes: JSON, with its format's version. The names of a
 * record's components, and of all that they hold, are its keys.
 */
public final class ResumeNotes {
  private static final int FORMAT = 1;

  private static final ObjectMapper JSON =
      new ObjectMapper().setVisibility(PropertyAccessor.IS_GETTER, Visibility.NONE);

  private ResumeNotes() {}

  public static String write(Record content) {
    ObjectNode root = JSON.createObjectNode().put("format", FORMAT);
    root.set("content", JSON.valueToTree(content));
    return root.toString();
  }

  public static <T extends Record> T read(String text, Class<T> type, TableName table) {
    try {
      JsonNode root = JSON.readTree(text);
      if (root.path("format").asInt() != FORMAT) {
        throw cannotResume(ErrorCode.TARGET_FAILED, table, "another version of Waybill began it");
      }
      return JSON.treeToValue(root.path("content"), type);
    } catch (JsonProcessingException e) {
      throw cannotResume(ErrorCode.TARGET_FAILED, table, "what it noted is damaged");
    }
  }

  public static LoadException cannotResume(ErrorCode code, TableName table, String reason) {
    return new LoadException(
        code,
        "cannot resume the unfinished load of table %s, as %s; to start over, load without --resume, which clears what was kept"
            .formatted(table, reason));
  }
}
