package dev.waybill.files.io;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.Objects;
import org.apache.commons.io.input.BoundedInputStream;

/**
 * A file on this machine, with the attributes that it had when it was listed.
 *
 * @param home where it belongs, which is {@code path} unless an unfinished commit has set it aside
 */
public record LocalFile(String name, Path path, BasicFileAttributes listed, Path home)
    implements StoredFile {
  public LocalFile(String name, Path path, BasicFileAttributes listed) {
    this(name, path, listed, path);
  }

  @Override
  public long size() {
    return listed.size();
  }

  @Override
  public Object identity() {
    // Not the file key: two hard links are two files, which a deduplicating tool found equal.
    return real(home.toAbsolutePath());
  }

  private static Path real(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException e) {
      Path folder = path.getParent();
      return folder == null ? path : real(folder).resolve(path.getFileName());
    }
  }

  @Override
  public String version() {
    return listed.size() + " " + listed.lastModifiedTime();
  }

  @Override
  public InputStream open() {
    verifyUnchanged();
    try {
      return Files.newInputStream(path);
    } catch (IOException e) {
      throw unreadable(name, e);
    }
  }

  @Override
  public InputStream open(long offset, long length) throws IOException {
    return BoundedInputStream.builder()
        .setInputStream(Channels.newInputStream(Files.newByteChannel(path).position(offset)))
        .setMaxCount(length)
        .get();
  }

  @Override
  public boolean readsRanges() {
    return true;
  }

  @Override
  public Instant modified() {
    return listed.lastModifiedTime().toInstant();
  }

  @Override
  public void verifyUnchanged() {
    try {
      BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
      if (now.size() == listed.size()
          && now.lastModifiedTime().equals(listed.lastModifiedTime())
          && Objects.equals(now.fileKey(), listed.fileKey())) {
        return;
      }
    } catch (IOException e) {
      throw unreadable(name, e);
    }
    throw new LoadException(
        ErrorCode.SOURCE_FAILED,
        Texts.printable(name) + " changed while it was being read; load it when it is complete");
  }

  @Override
  public Portable portable() {
    return new Address(name, path.toAbsolutePath().toString(), version());
  }

  private record Address(String name, String path, String version) implements Portable {
    @Override
    public StoredFile open(LoadContext context) {
      Path file = Path.of(path);
      try {
        LocalFile found =
            new LocalFile(name, file, Files.readAttributes(file, BasicFileAttributes.class));
        if (found.version().equals(version)) {
          return found;
        }
      } catch (NoSuchFileException e) {
        // Refused below.
      } catch (IOException e) {
        throw unreadable(name, e);
      }
      throw new LoadException(
          ErrorCode.SOURCE_FAILED,
          Texts.printable(path)
              + " is missing or not as the driver saw it; load it when it is complete, from an object store or a folder that all machines reach by the same path");
    }
  }

  public static LoadException unreadable(String name, IOException cause) {
    return LoadException.ofFile(
        cause instanceof NoSuchFileException ? ErrorCode.SOURCE_NOT_FOUND : ErrorCode.SOURCE_FAILED,
        "cannot read " + Texts.printable(name),
        cause);
  }
}
