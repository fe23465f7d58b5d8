package dev.waybill.mongodb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.Cancellation;
import dev.waybill.api.LoadContext;
import dev.waybill.api.Rejection;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.type.DataType;
import dev.waybill.files.format.json.plan.RecordProfile;
import dev.waybill.files.format.json.value.RecordFeed;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.RawBsonDocument;
import org.junit.jupiter.api.Test;

/** The BSON that the fake server cannot store. The driver reads the result back. */
class DocumentsTest {
  private static final Origins ORIGINS = new Origins(List.of("collection t"), "document");

  private static ByteBuffer bson(String json) {
    return RawBsonDocument.parse(json).getByteBuffer().asNIO();
  }

  private static List<String> asJson(List<ByteBuffer> bson, List<Rejection> rejections) {
    Documents documents = new Documents(ORIGINS, 1, bson, 1);
    RecordFeed.Parsed parsed = documents.parse(true);
    parsed.rejections().stream().map(documents::locate).forEach(rejections::add);
    ExecutorService workers = Executors.newSingleThreadExecutor();
    try (BufferAllocator allocator = new RootAllocator()) {
      LoadContext context =
          new LoadContext(
              "test",
              1,
              1 << 28,
              allocator,
              workers,
              () -> Path.of(""),
              ZoneOffset.UTC,
              false,
              new Cancellation());
      ReadRequest request =
          new ReadRequest(
              null, null, Map.of("v", DataType.JSON), Map.of(), ReadRequest.Evidence.EVERYTHING);
      RecordProfile profile = new RecordProfile(FileOptions.DEFAULT, request, ORIGINS, context);
      profile.observe(parsed.records());
      try (Batch batch = profile.decide(request.evidence()).convert(parsed, rejections::add)) {
        return IntStream.range(0, batch.rowCount())
            .mapToObj(row -> String.valueOf(batch.vectors().get(1).getObject(row)))
            .toList();
      }
    } finally {
      workers.shutdown();
    }
  }

  @Test
  void everyTypeComesBackFromItsJson() {
    String all =
        """
        [{$undefined: true}, MinKey, MaxKey, Timestamp(2147483647, 1), /^a.\\//im, {$symbol: 'é'}, {$code: 'f()'},
         {$code: 'g()', '$scope': {x: NumberLong(1)}}, {'$dbPointer': {'$ref': 'a.b', '$id': {'$oid': '000000000000000000000001'}}},
         BinData(2, 'AAEC'), BinData(3, 'ABEiM0RVZneImaq7zN3u/w=='), BinData(4, 'AAE='), BinData(128, '/w=='), BinData(0, ''),
         UUID('00112233-4455-6677-8899-aabbccddeeff'), ObjectId('ffeeddccbbaa998877665544'), {$numberDecimal: '-0E-6176'},
         {$date: {$numberLong: '-9223372036854775808'}}, {$date: {$numberLong: '-1'}}, {$date: {$numberLong: '253402300800000'}},
         {$date: {$numberLong: '1'}}, 2.0E23, 1.0, {$numberDouble: '-Infinity'}, NumberLong('9007199254740993'), -7,
         null, false, 'q"\\\\\\u0001🦆', {'': {}, 'é.$': []}]""";
    String document = "{_id: 1, v: " + all + ", after: 1}";
    List<String> json = asJson(List.of(bson(document)), new ArrayList<>());
    assertThat(BsonArray.parse(json.get(0))).isEqualTo(BsonDocument.parse(document).get("v"));
  }

  @Test
  void aStringThatIsNotUtf8AndAKeyThatStandsTwiceAreRejected() {
    List<ByteBuffer> documents =
        List.of(
            bson("{_id: 1, v: {a: '~'}}"),
            bson("{_id: 2, v: {a: 1, '~': 2}}"),
            bson("{_id: 3, v: {a: 'ok'}}"));
    exchangeTilde(documents.get(0), 0xE9);
    exchangeTilde(documents.get(1), 'a');
    List<Rejection> rejections = new ArrayList<>();
    assertThat(asJson(documents, rejections)).containsExactly("{\"a\":\"ok\"}");
    assertThat(rejections.get(0).message())
        .startsWith("collection t, _id 1, column \"v\": a string is not valid UTF-8");
    assertThat(rejections.get(1).message())
        .startsWith("collection t, _id 2, column \"v\": the key \"a\" stands twice");
  }

  @Test
  void textInARareTypeMustBeUtf8Too() {
    for (String rare :
        List.of("/~/", "{$symbol: '~'}", "{$code: '~'}", "{$code: 'f', '$scope': {x: '~'}}")) {
      ByteBuffer bad = bson("{_id: 1, v: %s}".formatted(rare));
      exchangeTilde(bad, 0xE9);
      ByteBuffer good = bson("{_id: 2, v: %s}".formatted(rare.replace('~', '\uFFFD')));
      List<Rejection> rejections = new ArrayList<>();

      assertThat(asJson(List.of(bad, good), rejections)).hasSize(1);
      assertThat(rejections.get(0).message()).contains("_id 1, column \"v\"", "not valid UTF-8");
    }
  }

  private static void exchangeTilde(ByteBuffer bson, int value) {
    IntStream.range(0, bson.limit())
        .filter(i -> bson.get(i) == '~')
        .forEach(i -> bson.put(i, (byte) value));
  }
}
