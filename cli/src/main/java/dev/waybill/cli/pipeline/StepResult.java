package dev.waybill.cli.pipeline;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.waybill.JsonWaybill;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.Waybill;
import dev.waybill.cli.output.TextWaybill;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What became of a step.
 *
 * @param waybill a load's, or its plan
 * @param reason why a dry run could not plan it yet
 */
public record StepResult(
    Step step, Status status, @Nullable Waybill waybill, @Nullable String reason) {

  /** How a step ended. */
  public enum Status {
    COMMITTED,
    ALREADY_LOADED,
    PASSED,
    DRY_RUN,
    /** A load that a dry run cannot plan, as it may need what an earlier step makes. */
    DEFERRED,
    FAILED,
    UNKNOWN,
    NOT_RUN;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public static StepResult of(Step step, Status status) {
    return new StepResult(step, status, null, null);
  }

  public static StepResult of(Step step, Waybill waybill) {
    Status status =
        switch (waybill.status()) {
          case COMMITTED -> Status.COMMITTED;
          case ALREADY_LOADED -> Status.ALREADY_LOADED;
          case DRY_RUN -> Status.DRY_RUN;
        };
    return new StepResult(step, status, waybill, null);
  }

  /** The result for a person. */
  public String text() {
    StringBuilder text = new StringBuilder();
    text.append(
        "Step %s: %s\n".formatted(Texts.quote(step.name()), status.label().replace('_', ' ')));
    if (waybill != null) {
      text.append(TextWaybill.of(waybill));
    }
    if (reason != null) {
      text.append("  it may need what an earlier step makes; as things are, ")
          .append(Texts.printable(reason))
          .append('\n');
    }
    if (step.script() != null && status == Status.NOT_RUN) {
      step.script().statements().stream()
          .flatMap(statement -> (statement + ";").lines())
          .forEach(line -> text.append("  ").append(Texts.printable(line)).append('\n'));
    }
    return text.toString();
  }

  /** A whole run as one JSON object on one line. */
  public static String json(
      String status,
      List<StepResult> results,
      @Nullable LoadException failure,
      Variables variables) {
    StringWriter text = new StringWriter();
    JsonFactory factory = new JsonFactory();
    try (JsonGenerator json = factory.createGenerator(text)) {
      json.writeStartObject();
      json.writeStringField("status", status);
      json.writeArrayFieldStart("steps");
      for (StepResult result : results) {
        result.write(json, factory, variables);
      }
      json.writeEndArray();
      if (failure != null) {
        json.writeObjectFieldStart("error");
        json.writeStringField("code", failure.code().name());
        json.writeStringField("message", variables.hide(failure.getMessage()));
        json.writeEndObject();
      }
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Texts.printable(text.toString()) + "\n";
  }

  private void write(JsonGenerator json, JsonFactory factory, Variables variables)
      throws IOException {
    json.writeStartObject();
    json.writeStringField("name", step.name());
    json.writeStringField("kind", step.kind().label());
    json.writeStringField("status", status.label());
    if (reason != null) {
      json.writeStringField("reason", variables.hide(reason));
    }
    if (waybill != null) {
      json.writeFieldName("waybill");
      try (JsonParser fields = factory.createParser(JsonWaybill.of(waybill))) {
        while (fields.nextToken() != null) {
          if (fields.hasToken(JsonToken.VALUE_STRING)) {
            json.writeString(variables.hide(fields.getText()));
          } else {
            json.copyCurrentEventExact(fields);
          }
        }
      }
    }
    json.writeEndObject();
  }
}
