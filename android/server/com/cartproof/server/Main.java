package com.cartproof.server;

import android.os.Looper;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;

/**
 * The device server, for app_process. It talks over its stdin and stdout, opens no port, and exits
 * at the end of its stdin. The Go package internal/device/driver/protocol describes what is said.
 */
public final class Main {
  private Main() {}

  /** The arguments are the logcat command that follows the crash log. */
  public static void main(String[] logcat) {
    System.setOut(System.err);
    // Android's own handler would log a crash, and leave the host only the word "Killed".
    Thread.setDefaultUncaughtExceptionHandler(new Thread.UncaughtExceptionHandler() {
      @Override
      public void uncaughtException(Thread thread, Throwable cause) {
        fail(cause);
      }
    });
    // From API 35 the accessibility client needs a main looper, which its callers must not block.
    Looper.prepareMainLooper();
    new Thread("cartproof-server") {
      @Override
      public void run() {
        try {
          try (Automation device = new Automation()) {
            new Server(device, new Logcat(logcat), new ChildShell())
                .serve(new FileInputStream(FileDescriptor.in), new FileOutputStream(FileDescriptor.out));
          }
          System.exit(0);
        } catch (Exception e) {
          fail(e);
        }
      }
    }.start();
    Looper.loop();
  }

  private static void fail(Throwable cause) {
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    cause.printStackTrace();
    System.exit(1);
  }
}
