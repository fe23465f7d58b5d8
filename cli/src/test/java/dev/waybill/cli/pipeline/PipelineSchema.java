package dev.waybill.cli.pipeline;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;

/**
 * Writes the JSON Schema of a pipeline from the options of {@code waybill load} and {@code sync}.
 */
public final class PipelineSchema {
  private static final String FRAME =
      """
      {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Waybill pipeline",
        "type": "object",
        "required": ["steps"],
        "additionalProperties": false,
        "properties": {
          "connections": {
            "description": "Names for locations, which may hold ${VARIABLES}.",
            "type": "object",
            "propertyNames": {"pattern": "^%s$"},
            "additionalProperties": {"type": "string"}
          },
          "steps": {"type": "array", "minItems": 1, "items": {"$ref": "#/definitions/step"}}
        },
        "definitions": {
          "text": {"type": ["string", "number"]},
          "texts": {"type": ["string", "number", "array"], "items": {"$ref": "#/definitions/text"}},
          "pairs": {
            "type": ["string", "array", "object"],
            "items": {"type": "string"},
            "additionalProperties": {"$ref": "#/definitions/text"}
          },
          "variable": {"type": "string", "pattern": "[$][{]"},
          "flag": {"anyOf": [{"type": "boolean"}, {"$ref": "#/definitions/variable"}]},
          "count": {"anyOf": [{"type": "integer", "minimum": 0}, {"$ref": "#/definitions/variable"}]},
          "step": {
            "type": "object",
            "required": ["name"],
            "oneOf": [
              {"required": ["load"], "maxProperties": 2},
              {"required": ["sync"], "maxProperties": 2},
              {"required": ["migrate"], "maxProperties": 2},
              {"required": ["snapshot"], "maxProperties": 2},
              {"required": ["sql", "connection"]},
              {"required": ["check", "connection"]}
            ],
            "additionalProperties": false,
            "properties": {
              "name": {"description": "For --only and for messages.", "type": ["string", "number"]},
              "load": {"$ref": "#/definitions/load"},
              "sync": {"$ref": "#/definitions/sync"},
              "migrate": {"$ref": "#/definitions/migrate"},
              "snapshot": {
                "description": "Loads into one DuckLake that commit as one snapshot.",
                "type": "object",
                "required": ["to", "steps"],
                "additionalProperties": false,
                "properties": {
                  "to": {"type": "string"},
                  "data-path": {"type": "string"},
                  "author": {"$ref": "#/definitions/text"},
                  "message": {"$ref": "#/definitions/text"},
                  "steps": {"$ref": "#/properties/steps"}
                }
              },
              "sql": {"description": "Statements that run as one transaction.", "$ref": "#/definitions/texts"},
              "check": {"description": "A query that must give true or no rows.", "type": "string"},
              "connection": {"description": "Where the SQL or the check runs.", "type": "string"}
            }
          }
        }
      }
      """;

  private PipelineSchema() {}

  public static String of(PipelineFile.LoadOptions options) throws IOException {
    JsonNode schema = new ObjectMapper().readTree(FRAME.formatted(PipelineFile.NAME));
    for (Step.Kind kind : List.of(Step.Kind.LOAD, Step.Kind.SYNC, Step.Kind.MIGRATE)) {
      ObjectNode step = schema.withObject("/definitions/" + kind.label());
      step.put("type", "object").put("additionalProperties", false);
      ObjectNode properties = step.putObject("properties");
      properties
          .putObject(PipelineFile.FROM)
          .put("description", "Files, or a database, or a connection's name.")
          .put("$ref", "#/definitions/texts");
      add(options.all(kind), properties);
    }
    add(options.resources(), schema.withObject("/definitions/step/properties"));
    return schema.toPrettyString().replace("\r", "") + "\n";
  }

  private static void add(CommandSpec options, ObjectNode properties) {
    for (Key key : Key.of(options).values()) {
      ObjectNode property = properties.putObject(key.name());
      property.put("description", String.join(" ", key.option().description()));
      ArrayNode ways = property.putArray("anyOf");
      if (key.kind() == Key.Kind.CHOICE) {
        key.choices().forEach(ways.addObject().putArray("enum")::add);
      }
      String definition =
          switch (key.kind()) {
            case FLAG -> "flag";
            case COUNT -> "count";
            case CHOICE -> "variable";
            case PAIR -> "pairs";
            case SQL, LOCATION, PATH, TEXT -> key.option().isMultiValue() ? "texts" : "text";
          };
      ways.addObject().put("$ref", "#/definitions/" + definition);
    }
  }
}
