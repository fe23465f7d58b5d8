package dev.waybill.testkit;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.function.ThrowingConsumer;

/**
 * Feeds a reader damaged copies of valid inputs. The reader must take each, or refuse it with a
 * {@link LoadException} that blames no bug, and do either in good time.
 *
 * <p>A test gives a few rounds, which keep it working. For a search, {@code -Dfuzz.seconds=120}
 * runs that long instead, and {@code -Dfuzz.seed=7} tries other inputs.
 */
public final class Fuzzer {
  private static final Duration TIME_LIMIT = Duration.ofSeconds(20);
  private static final int MOST_MUTATIONS = 4;
  private static final int LONGEST_PIECE = 64;
  private static final int MOST_REPEATS = 4096;

  /** The edges of lengths, counts and offsets. */
  private static final long[] INTERESTING = {
    0,
    1,
    -1,
    -2,
    16,
    64,
    Byte.MAX_VALUE,
    128,
    255,
    256,
    Short.MAX_VALUE,
    Short.MIN_VALUE,
    65_535,
    1 << 24,
    1 << 30,
    Integer.MAX_VALUE - 16,
    Integer.MAX_VALUE,
    Integer.MIN_VALUE,
    1L << 32,
    Long.MAX_VALUE,
    Long.MIN_VALUE
  };

  private final List<byte[]> seeds;
  private final SplittableRandom random;

  private Fuzzer(List<byte[]> seeds, long seed) {
    this.seeds = seeds;
    random = new SplittableRandom(seed);
  }

  /**
   * Fails at the first input that the reader mishandles, and names the file in which it is saved.
   *
   * @param seeds valid inputs
   * @param reader runs on another thread, for one input at a time
   */
  public static void run(
      List<byte[]> seeds, int rounds, long seed, ThrowingConsumer<byte[]> reader) {
    long chosenSeed = Long.getLong("fuzz.seed", seed);
    Long seconds = Long.getLong("fuzz.seconds");
    Fuzzer fuzzer = new Fuzzer(seeds, chosenSeed);
    long start = System.nanoTime();
    for (int round = 0;
        seconds == null
            ? round < rounds
            : System.nanoTime() - start < TimeUnit.SECONDS.toNanos(seconds);
        round++) {
      feed(fuzzer.next(), reader, "round " + round + " of seed " + chosenSeed);
    }
  }

  private static void feed(byte[] input, ThrowingConsumer<byte[]> reader, String round) {
    FutureTask<Boolean> reading = new FutureTask<>(() -> read(input.clone(), reader));
    // A reader that hangs must not keep the JVM alive.
    Thread thread = new Thread(reading, "fuzz");
    thread.setDaemon(true);
    thread.start();
    try {
      reading.get(TIME_LIMIT.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      throw finding(round + " failed", input, e);
    } catch (TimeoutException e) {
      e.setStackTrace(thread.getStackTrace());
      thread.interrupt();
      throw finding(round + " took more than " + TIME_LIMIT.toSeconds() + " s", input, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError("interrupted in " + round, e);
    }
  }

  /** Returns whether the input was taken. */
  private static boolean read(byte[] input, ThrowingConsumer<byte[]> reader) {
    try {
      reader.accept(input);
      return true;
    } catch (Throwable e) {
      if (e instanceof LoadException refusal && !blamesABug(refusal)) {
        return false;
      }
      throw new AssertionError(e);
    }
  }

  /** A small input that exhausts the heap or the stack is a bug, however it is reported. */
  private static boolean blamesABug(LoadException refusal) {
    for (Throwable cause = refusal; cause != null; cause = cause.getCause()) {
      if (cause instanceof VirtualMachineError) {
        return true;
      }
    }
    return refusal.code() == ErrorCode.INTERNAL;
  }

  private static AssertionError finding(String what, byte[] input, Throwable cause) {
    try {
      Path saved = Files.write(Files.createTempFile("fuzz-", ".bin"), input);
      return new AssertionError(what + "; its input is in " + saved, cause);
    } catch (IOException e) {
      e.addSuppressed(cause);
      throw new UncheckedIOException(e);
    }
  }

  private byte[] next() {
    byte[] input = anySeed();
    // Half get one mutation, as a reader seldom gets past the first.
    int mutations = random.nextBoolean() ? 1 : 1 + random.nextInt(MOST_MUTATIONS);
    for (int i = 0; i < mutations && input.length > 0; i++) {
      input = mutate(input);
    }
    return input;
  }

  private byte[] anySeed() {
    return seeds.get(random.nextInt(seeds.size()));
  }

  /** Most mutations keep the length, and so the offsets of a binary format. */
  private byte[] mutate(byte[] input) {
    int at = random.nextInt(input.length);
    return switch (random.nextInt(12)) {
      case 0, 1 -> overwrite(input, at, new byte[] {(byte) (input[at] ^ (1 << random.nextInt(8)))});
      case 2, 3 -> overwrite(input, at, new byte[] {(byte) random.nextInt(256)});
      case 4, 5 -> {
        int width = 1 << random.nextInt(4);
        yield overwrite(input, random.nextBoolean() ? at : at - at % width, integer(width));
      }
      case 6 -> replace(input, at, 1, varint());
      case 7 -> overwrite(input, at, piece(anySeed()));
      case 8 -> replace(input, at, 0, piece(anySeed()));
      case 9 -> replace(input, at, 1 + random.nextInt(LONGEST_PIECE), new byte[0]);
      case 10 -> Arrays.copyOf(input, at);
      default -> replace(input, at, 0, repeated(input, at));
    };
  }

  private byte[] integer(int width) {
    long value = interesting();
    boolean bigEndian = random.nextBoolean();
    byte[] bytes = new byte[width];
    for (int i = 0; i < width; i++) {
      bytes[bigEndian ? width - 1 - i : i] = (byte) (value >> (Byte.SIZE * i));
    }
    return bytes;
  }

  /** As Avro and Thrift write a number: zigzag, seven bits to a byte. */
  private byte[] varint() {
    long value = interesting();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    long rest = (value << 1) ^ (value >> 63);
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      bytes.write((int) rest | 0x80);
    }
    bytes.write((int) rest);
    return bytes.toByteArray();
  }

  private long interesting() {
    return INTERESTING[random.nextInt(INTERESTING.length)];
  }

  private byte[] piece(byte[] source) {
    int from = random.nextInt(source.length + 1);
    return Arrays.copyOfRange(
        source, from, Math.min(source.length, from + 1 + random.nextInt(LONGEST_PIECE)));
  }

  /** A short stretch many times over, which makes for deep nesting and long values. */
  private byte[] repeated(byte[] input, int at) {
    int length = Math.min(input.length - at, 1 + random.nextInt(8));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (int i = random.nextInt(random.nextBoolean() ? 4 : MOST_REPEATS); i >= 0; i--) {
      bytes.write(input, at, length);
    }
    return bytes.toByteArray();
  }

  private static byte[] overwrite(byte[] input, int at, byte[] bytes) {
    return Arrays.copyOf(replace(input, at, bytes.length, bytes), input.length);
  }

  private static byte[] replace(byte[] input, int at, int length, byte[] bytes) {
    int end = Math.min(input.length, at + length);
    ByteArrayOutputStream result = new ByteArrayOutputStream();
    result.write(input, 0, at);
    result.writeBytes(bytes);
    result.write(input, end, input.length - end);
    return result.toByteArray();
  }
}
