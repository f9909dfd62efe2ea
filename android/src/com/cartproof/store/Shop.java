package com.cartproof.store;

import android.view.KeyEvent;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/** The session as the main thread knows it: the page, the one running job, and the input that waits. */
final class Shop implements Job.Listener {
  private final Database database;
  private final Fonts fonts;
  private final Queue<Runnable> held = new ArrayDeque<>();
  /** Each runs after every change. Two activities may overlap, as one replaces the other. */
  final List<Runnable> observers = new ArrayList<>();

  private String token = "";
  private Page page;
  private Job job;

  Shop(Database database, Fonts fonts) {
    this.database = database;
    this.fonts = fonts;
  }

  Page page() {
    return page;
  }

  boolean isWaiting() {
    return job != null;
  }

  /** Turns to the session of a launch's token. An empty one keeps the current or stored session. */
  void open(String launchToken) {
    if (page != null && (launchToken.isEmpty() || launchToken.equals(token))) {
      return;
    }
    held.clear();
    token = launchToken;
    page = new Page(Screen.notice("Loading\u2026"), null);
    begin(Job.open(database, fonts, this, token));
    changed();
  }

  /** Acts on an input now, or once the pending request has had its reply. */
  void handle(Runnable input) {
    held.add(input);
    drain();
  }

  void tap(Node node) {
    if (!node.types.isEmpty()) {
      type(node.types, page.field);
      return;
    }
    if (node.kind == Node.Kind.FIELD) {
      page.field = new Field(node);
    }
    send(node.tap, page.textOf(node));
  }

  /** Presses a key of the drawn keyboard. */
  private void type(String text, Field field) {
    if (field == null) {
      return;
    }
    if (text.equals(Wire.TYPES_ENTER)) {
      submit(field);
    } else if (text.equals(Wire.TYPES_DELETE)) {
      field.press(KeyEvent.KEYCODE_DEL, false, 0);
    } else {
      field.insert(text);
    }
  }

  void submit(Field field) {
    send(field.node.submit, page.textOf(field.node));
  }

  void scroll(Node list, int units) {
    send(page.scroll(list, units), "");
  }

  void send(String op, String text) {
    if (!op.isEmpty()) {
      begin(Job.send(database, fonts, this, token, op, text));
    }
  }

  @Override
  public void onSession(Job source, Database.Session session, boolean last) {
    if (source != job) {
      return;
    }
    token = session.token;
    page = new Page(session.screen, page);
    if (last) {
      job = null;
    }
    drain();
  }

  private void begin(Job next) {
    if (job != null) {
      job.interrupt();
    }
    job = next;
    job.start();
  }

  private void drain() {
    while (job == null && !held.isEmpty()) {
      held.remove().run();
    }
    changed();
  }

  private void changed() {
    for (Runnable observer : observers) {
      observer.run();
    }
  }
}
