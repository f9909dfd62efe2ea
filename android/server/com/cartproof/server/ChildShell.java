package com.cartproof.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;

/** A shell in a process of its own. It ends with its stdin, and so with the server. */
public final class ChildShell implements Server.Shell {
  private static final int MAX_OUTPUT = 8 << 20;

  private final byte[] buffer = new byte[64 << 10];
  private Process process;

  @Override
  public void start(String command) {
    stop();
    try {
      process = new ProcessBuilder("sh", "-c", command).start();
    } catch (IOException e) {
      // The next run fails.
    }
  }

  /** It polls, as a read could not be given up at the limit. */
  @Override
  public boolean run(String input, String mark, int limitMillis, ByteArrayOutputStream stdout, ByteArrayOutputStream stderr)
      throws InterruptedException {
    if (process == null) {
      return false;
    }
    long end = System.nanoTime() + MILLISECONDS.toNanos(limitMillis);
    Output out = new Output(process.getInputStream(), mark);
    Output err = new Output(process.getErrorStream(), mark);
    try {
      process.getOutputStream().write(input.getBytes(UTF_8));
      process.getOutputStream().flush();
      while (process.isAlive() && end - System.nanoTime() > 0 && out.size() + err.size() < MAX_OUTPUT) {
        boolean moved = out.fill() | err.fill();
        if (out.isMarked() && err.isMarked()) {
          out.copyTo(stdout);
          err.copyTo(stderr);
          return true;
        }
        if (!moved) {
          Thread.sleep(1);
        }
      }
    } catch (IOException e) {
      // It has ended.
    }
    stop();
    return false;
  }

  /** Under run-as the process is another user's, which no signal of ours reaches. Closed pipes end it. */
  private void stop() {
    if (process == null) {
      return;
    }
    for (Closeable pipe : new Closeable[] {process.getOutputStream(), process.getInputStream(), process.getErrorStream()}) {
      try {
        pipe.close();
      } catch (IOException e) {
        // It is closed all the same.
      }
    }
    process = null;
  }

  /** What one stream has given since the script was sent. */
  private final class Output extends ByteArrayOutputStream {
    private final InputStream pipe;
    private final String lastLine;

    Output(InputStream pipe, String mark) {
      this.pipe = pipe;
      lastLine = mark + "\n";
    }

    /** Takes what is there, without waiting, and returns whether there was any. */
    boolean fill() throws IOException {
      int ready = Math.min(pipe.available(), buffer.length);
      if (ready > 0) {
        write(buffer, 0, Math.max(0, pipe.read(buffer, 0, ready)));
      }
      return ready > 0;
    }

    boolean isMarked() {
      return count >= lastLine.length() && new String(buf, count - lastLine.length(), lastLine.length(), UTF_8).equals(lastLine);
    }

    void copyTo(ByteArrayOutputStream into) {
      into.write(buf, 0, count - lastLine.length());
    }
  }
}
