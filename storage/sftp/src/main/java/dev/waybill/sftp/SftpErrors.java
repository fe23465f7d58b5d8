package dev.waybill.sftp;

import dev.waybill.api.Texts;
import dev.waybill.api.storage.StoreException;
import dev.waybill.api.storage.StoreException.Kind;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.concurrent.TimeoutException;
import org.apache.sshd.sftp.common.SftpConstants;
import org.apache.sshd.sftp.common.SftpException;

/** Turns SSHD's failures into the store's. */
final class SftpErrors {
  private SftpErrors() {}

  static StoreException describe(IOException failure) {
    if (failure instanceof SftpException reply) {
      return new StoreException(
          kind(reply), "the server answered " + Texts.quote(String.valueOf(reply.getMessage())));
    }
    return StoreException.ofNetwork(
        failure.getCause() instanceof TimeoutException ? new SocketTimeoutException() : failure);
  }

  static boolean isMissing(SftpException reply) {
    return kind(reply) == Kind.NO_OBJECT;
  }

  static Kind kind(SftpException reply) {
    return switch (reply.getStatus()) {
      case SftpConstants.SSH_FX_NO_SUCH_FILE,
          SftpConstants.SSH_FX_NO_SUCH_PATH,
          SftpConstants.SSH_FX_NOT_A_DIRECTORY ->
          Kind.NO_OBJECT;
      case SftpConstants.SSH_FX_PERMISSION_DENIED, SftpConstants.SSH_FX_WRITE_PROTECT ->
          Kind.DENIED;
      case SftpConstants.SSH_FX_NO_CONNECTION, SftpConstants.SSH_FX_CONNECTION_LOST ->
          Kind.TRANSIENT;
      default -> Kind.OTHER;
    };
  }
}
