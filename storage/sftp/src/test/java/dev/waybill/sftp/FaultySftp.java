package dev.waybill.sftp;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntPredicate;
import org.apache.sshd.common.util.buffer.Buffer;
import org.apache.sshd.server.channel.ChannelSession;
import org.apache.sshd.server.command.Command;
import org.apache.sshd.sftp.server.SftpSubsystem;
import org.apache.sshd.sftp.server.SftpSubsystemFactory;

/** The server's side of SFTP, which counts requests and breaks those that it is told to. */
final class FaultySftp extends SftpSubsystemFactory {
  /** What happens in the place of a request. */
  interface Fault {
    void happen(Exchange exchange) throws IOException;
  }

  /** One request. A fault that calls nothing leaves it unanswered. */
  interface Exchange {
    void serve() throws IOException;

    void refuse(int status) throws IOException;

    void hangUp();

    /** Acts on it, and hangs up in the place of the reply. */
    void loseReply() throws IOException;
  }

  private record Rule(int type, IntPredicate numbers, Fault fault) {}

  private final List<Rule> rules = new CopyOnWriteArrayList<>();
  private final Map<Integer, AtomicInteger> counts = new ConcurrentHashMap<>();
  private volatile int longestRead = Integer.MAX_VALUE;

  /**
   * @param numbers which requests of this type, counted from 1
   */
  void on(int type, IntPredicate numbers, Fault fault) {
    rules.add(new Rule(type, numbers, fault));
  }

  void limitReads(int bytes) {
    longestRead = bytes;
  }

  int count(int type) {
    return counts.getOrDefault(type, new AtomicInteger()).get();
  }

  void reset() {
    rules.clear();
    counts.clear();
  }

  @Override
  public Command createSubsystem(ChannelSession channel) {
    return new Subsystem(channel);
  }

  private final class Subsystem extends SftpSubsystem {
    private boolean mute;

    Subsystem(ChannelSession channel) {
      super(channel, FaultySftp.this);
    }

    @Override
    protected int doRead(
        int id,
        String handle,
        long offset,
        int length,
        byte[] data,
        int start,
        AtomicReference<Boolean> atEnd)
        throws IOException {
      return super.doRead(id, handle, offset, Math.min(length, longestRead), data, start, atEnd);
    }

    @Override
    protected void send(Buffer reply) throws IOException {
      if (!mute) {
        super.send(reply);
      }
    }

    @Override
    protected void doProcess(Buffer request, int length, int type, int id) throws IOException {
      int number = counts.computeIfAbsent(type, unused -> new AtomicInteger()).incrementAndGet();
      Fault fault =
          rules.stream()
              .filter(rule -> rule.type() == type && rule.numbers().test(number))
              .map(Rule::fault)
              .findFirst()
              .orElse(Exchange::serve);
      fault.happen(
          new Exchange() {
            @Override
            public void serve() throws IOException {
              Subsystem.super.doProcess(request, length, type, id);
            }

            @Override
            public void refuse(int status) throws IOException {
              sendStatus(prepareReply(request), id, status, "Refused");
            }

            @Override
            public void hangUp() {
              getServerSession().close(true);
            }

            @Override
            public void loseReply() throws IOException {
              mute = true;
              serve();
              hangUp();
            }
          });
    }
  }
}
