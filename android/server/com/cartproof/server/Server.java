package com.cartproof.server;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import android.graphics.Rect;
import android.view.accessibility.AccessibilityNodeInfo;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** Answers requests: it performs their input, waits, and reads the device. */
public final class Server {
  /** The crash log, as it grows. */
  public interface Log {
    /** Adds the whole lines since the last call, and returns false if some may be missing. */
    boolean drainTo(ByteArrayOutputStream lines);
  }

  /** The shell that the server keeps for the host's scripts. */
  public interface Shell {
    /** Ends any earlier shell, and runs a command that becomes the new one. */
    void start(String command);

    /**
     * Types input, and returns whether both streams came to end in a line with the mark. They get
     * what came before it. After a failure there is no shell.
     */
    boolean run(String input, String mark, int limitMillis, ByteArrayOutputStream stdout, ByteArrayOutputStream stderr)
        throws InterruptedException;
  }

  private enum Status { SKIPPED, RAN, FAILED }

  /** Android sends at most ten events a second for changed content, so the marker is polled. */
  static final long POLL_MS = 8;
  /** What an app has drawn takes up to three frames to reach the display, and nothing tells when it has. */
  private static final long DISPLAY_LAG_MS = 50;
  private static final byte[] NONE = {};

  private final Device device;
  private final Log log;
  private final Shell shell;
  private final Nodes nodes;
  private final Injector injector;
  private int lastId;
  /** Kept between requests, as finding it takes many calls into the app and reading it again takes one. */
  private AccessibilityNodeInfo marker;

  public Server(Device device, Log log, Shell shell) {
    this.device = device;
    this.log = log;
    this.shell = shell;
    nodes = new Nodes(device);
    injector = new Injector(device, nodes);
  }

  /** Returns at the end of the requests. */
  public void serve(InputStream stdin, OutputStream stdout) throws IOException, InterruptedException {
    DataInputStream requests = new DataInputStream(new BufferedInputStream(stdin));
    new Frame().send("HELO", stdout);
    for (Request request; (request = Request.read(requests)) != null; ) {
      if (!request.inputs.isEmpty()) {
        boolean isNew = request.id > lastId;
        String undelivered = isNew ? injector.perform(request.inputs) : "its id has been used";
        new Frame().numbers(request.id).text(undelivered).numbers(isNew && injector.wasRefused() ? 1 : 0).send("DONE", stdout);
      }
      lastId = Math.max(lastId, request.id);
      look(request).send("SEEN", stdout);
    }
  }

  private Frame look(Request request) throws InterruptedException {
    Device.Screen screen = new Device.Screen();
    byte[] tree = NONE;
    byte[] picture = NONE;
    String problem = "";
    Status status = Status.SKIPPED;
    ByteArrayOutputStream stdout = new ByteArrayOutputStream();
    ByteArrayOutputStream stderr = new ByteArrayOutputStream();
    try {
      boolean asAwaited = await(request, request.marker);
      long shown = System.nanoTime() + MILLISECONDS.toNanos(DISPLAY_LAG_MS);
      screen = device.screen();
      if (request.wantsTree) {
        tree = nodes.encode(screen.size);
        if (request.touches() && nodes.sawFocusedField() && screen.keyboardTop == 0) {
          // A keyboard may be on its way, of which no marker tells.
          await(request, "");
          shown = System.nanoTime();
          screen = device.screen();
          tree = nodes.encode(screen.size);
        }
        problem = tree.length == 0 ? "no window is active; the screen may be off, or changing, or its app hung" : "";
      }
      if (!request.script.isEmpty() && asAwaited) {
        status = runScript(request, stdout, stderr) ? Status.RAN : Status.FAILED;
      }
      if (request.wantsPicture && asAwaited) {
        NANOSECONDS.sleep(shown - System.nanoTime());
        picture = Pictures.encode(device.screenshot(), request);
      }
    } catch (RuntimeException e) {
      problem = e.toString();
    }
    ByteArrayOutputStream lines = new ByteArrayOutputStream();
    boolean whole = log.drainTo(lines);
    Rect insets = screen.insets();
    return new Frame()
        .numbers(request.id, screen.size.x, screen.size.y, screen.rotation)
        .numbers(insets.left, insets.top, insets.right, insets.bottom, screen.keyboardTop)
        .bytes(tree).text(problem).bytes(lines.toByteArray()).numbers(whole ? 0 : 1).bytes(picture)
        .numbers(status.ordinal()).bytes(stdout.toByteArray()).bytes(stderr.toByteArray());
  }

  private boolean runScript(Request request, ByteArrayOutputStream stdout, ByteArrayOutputStream stderr) throws InterruptedException {
    if (!request.shell.isEmpty()) {
      shell.start(request.shell);
    }
    String input = request.setup + "{ " + request.script + "\n} </dev/null; echo " + request.mark + "; echo " + request.mark + " >&2\n";
    return shell.run(input, request.mark, request.scriptMillis, stdout, stderr);
  }

  /** Returns false if a marker was awaited in vain. With no id, it waits only for quiet. */
  private boolean await(Request request, String markerId) throws InterruptedException {
    long start = System.nanoTime();
    long changed = start;
    String last = null;
    while (true) {
      String description = markerId.isEmpty() ? null : readMarker(markerId);
      if (description != null && request.awaits(description)) {
        return true;
      }
      long now = System.nanoTime();
      if (description != null && !description.equals(last)) {
        last = description;
        changed = now;
      }
      long quiet = Math.min(now - changed, now - device.lastEvent());
      if (quiet >= MILLISECONDS.toNanos(request.quietMillis) || now - start >= MILLISECONDS.toNanos(request.limitMillis)) {
        return markerId.isEmpty();
      }
      Thread.sleep(POLL_MS);
    }
  }

  /** Returns null while no view has that id. */
  private String readMarker(String id) {
    if (marker == null || !device.refresh(marker) || !marker.isVisibleToUser() || !id.equals(marker.getViewIdResourceName())) {
      marker = nodes.withId(id);
    }
    return marker == null ? null : Nodes.text(marker.getContentDescription());
  }
}
