package dev.waybill.sftp;

import dev.waybill.api.storage.StoreException;
import dev.waybill.api.storage.StoredObject;
import java.time.Instant;
import java.util.regex.Pattern;
import org.apache.sshd.sftp.client.SftpClient.Attribute;
import org.apache.sshd.sftp.client.SftpClient.Attributes;

/** How a server's files stand for a store's objects. */
final class RemoteFiles {
  private static final Pattern PART = Pattern.compile("\\.waybill-[0-9a-f-]{36}\\.part");

  private RemoteFiles() {}

  /** A key starts at the root, or after {@code ~/} where the login starts. */
  static String path(String key) {
    return key.equals("~") || key.startsWith("~/") ? "." + key.substring(1) : "/" + key;
  }

  /** All up to the last slash, with it. */
  static String folder(String keyOrPath) {
    return keyOrPath.substring(0, keyOrPath.lastIndexOf('/') + 1);
  }

  /** The name of a file while it is uploaded. */
  static String partName(String uploadId) {
    return ".waybill-" + uploadId + ".part";
  }

  static boolean isPart(String name) {
    return PART.matcher(name).matches();
  }

  /** Some servers tell a folder by its type, and give a file none. */
  static boolean isFile(Attributes attributes) {
    return attributes.isRegularFile() || attributes.getPermissions() >> 12 == 0;
  }

  static StoredObject object(String key, Attributes file) throws StoreException {
    if (!file.getFlags().contains(Attribute.Size)) {
      throw new StoreException(
          StoreException.Kind.OTHER,
          "the server tells no size, so a part of a file could pass for the whole; download the file first");
    }
    Instant modified = file.getModifyTime() == null ? null : file.getModifyTime().toInstant();
    return new StoredObject(key, file.getSize(), version(file), modified, true);
  }

  /** SFTP has no versions. The size and the second of the last change stand in. */
  static String version(Attributes file) {
    return file.getSize() + "@" + file.getModifyTime();
  }
}
