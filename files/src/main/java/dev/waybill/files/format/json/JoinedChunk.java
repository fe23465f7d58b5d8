package dev.waybill.files.format.json;

import dev.waybill.api.LoadException;
import dev.waybill.api.Rejection;
import dev.waybill.api.source.Origins;
import dev.waybill.files.format.Bytes;
import dev.waybill.files.format.json.value.RecordFeed;
import dev.waybill.files.format.json.value.RecordFeed.Parsed;
import dev.waybill.files.format.json.value.RecordParser;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Chunks of small files, parsed as one. */
final class JoinedChunk implements RecordFeed.Chunk {
  private final List<JsonChunk> parts;
  private final Map<String, Integer> fileOrder = new HashMap<>();
  private @Nullable LoadException failure;

  JoinedChunk(List<JsonChunk> parts) {
    this.parts = parts;
  }

  @Override
  public Parsed parse(boolean keepsRawText) {
    int length = parts.stream().mapToInt(JsonChunk::span).sum();
    byte[] text = new byte[length + Bytes.SLACK];
    RecordParser parser = new RecordParser(text, length);
    List<Rejection> rejections = new ArrayList<>();
    long blankLines = 0;
    int at = 0;
    try {
      for (JsonChunk part : parts) {
        fileOrder.putIfAbsent(part.file(), fileOrder.size());
        part.addTo(parser, part.copyTo(text, at), keepsRawText, rejections);
        at += part.span();
        blankLines += part.blankLines();
      }
    } catch (LoadException e) {
      failure = e;
    }
    return new Parsed(parser.records(), rejections, blankLines, length);
  }

  @Override
  public long rank(Rejection rejection) {
    return Origins.of(
        fileOrder.getOrDefault(rejection.place().source(), 0), rejection.place().number());
  }

  @Override
  public @Nullable LoadException failure() {
    return failure;
  }

  @Override
  public void release() {
    parts.forEach(JsonChunk::release);
  }
}
