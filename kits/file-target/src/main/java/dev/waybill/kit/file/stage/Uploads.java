package dev.waybill.kit.file.stage;

import dev.waybill.api.ScratchBudget;
import dev.waybill.api.concurrent.Threads;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;

/** Uploads files from scratch space while their owner writes the next ones. Not thread-safe. */
final class Uploads implements AutoCloseable {
  private static final int MOST_WAITING = 3;
  private static final int FILES_AT_ONCE = 4;

  private final BiConsumer<Path, String> upload;
  private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("upload"));
  private final Deque<CompletableFuture<Void>> running = new ArrayDeque<>();

  Uploads(BiConsumer<Path, String> upload) {
    this.upload = upload;
  }

  /**
   * Starts some uploads, and waits while too many are running. Throws if an earlier one failed.
   *
   * @param files by their keys
   * @param cleanUp deletes the files and frees their claim, however the uploads end
   */
  void start(Map<String, Path> files, Runnable cleanUp) {
    running.add(
        CompletableFuture.runAsync(
            () -> {
              try {
                Threads.forEach(
                    "upload",
                    List.copyOf(files.entrySet()),
                    FILES_AT_ONCE,
                    file -> upload.accept(file.getValue(), file.getKey()));
              } finally {
                cleanUp.run();
              }
            },
            threads));
    while (running.size() > MOST_WAITING || (!running.isEmpty() && running.element().isDone())) {
      Threads.await(running.remove());
    }
  }

  /** Resizes a claim, if need be once running uploads have made room. */
  void resize(ScratchBudget.Claim claim, long bytes) {
    while (!running.isEmpty() && !claim.tryResize(bytes)) {
      Threads.await(running.remove());
    }
    claim.resize(bytes);
  }

  /** Returns when all files are stored. */
  void finish() {
    while (!running.isEmpty()) {
      Threads.await(running.remove());
    }
  }

  /** Waits for what is running, so that the owner can then delete every key that it gave. */
  @Override
  public void close() {
    while (!running.isEmpty()) {
      running.remove().exceptionally(failure -> null).join();
    }
    threads.shutdown();
  }
}
