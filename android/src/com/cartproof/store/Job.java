package com.cartproof.store;

import android.os.Handler;
import android.os.Looper;
import java.io.IOException;
import java.util.UUID;
import org.json.JSONException;

/**
 * Database and network work, on a thread of its own. The network's failures are retried for ever.
 * The database's crash the app, which the bridge reports as a fault.
 */
abstract class Job extends Thread {
  /** Is called on the main thread. */
  interface Listener {
    /** Gives a session to show; last is true when the job has nothing more to do. */
    void onSession(Job job, Database.Session session, boolean last);
  }

  final Database database;
  private final Fonts fonts;
  private final Listener listener;
  private final Handler main = new Handler(Looper.getMainLooper());

  private Job(Database database, Fonts fonts, Listener listener) {
    super("store-job");
    this.database = database;
    this.fonts = fonts;
    this.listener = listener;
  }

  /** Opens the session of a token or, for an empty one, the stored session. */
  static Job open(Database database, Fonts fonts, Listener listener, String token) {
    return new Job(database, fonts, listener) {
      @Override
      Database.Session work() throws InterruptedException, IOException, JSONException {
        Database.Session stored = database.session();
        if (stored != null && (token.isEmpty() || token.equals(stored.token))) {
          for (Request request : database.pending()) {
            report(stored, false);
            stored = deliver(stored.token, request);
          }
          return stored;
        }
        if (token.isEmpty()) {
          return new Database.Session("", Screen.notice("No shopping session is open."));
        }
        if (stored != null) {
          database.clear();
        }
        Reply reply = Storefront.post(Wire.BOOTSTRAP_PATH, token, "");
        database.apply(token, reply, null);
        return new Database.Session(token, reply.screen);
      }
    };
  }

  /** Records an operation, and only then delivers it. */
  static Job send(Database database, Fonts fonts, Listener listener, String token, String op, String text) {
    return new Job(database, fonts, listener) {
      @Override
      Database.Session work() throws InterruptedException, IOException, JSONException {
        Request request = new Request(UUID.randomUUID().toString(), op, text);
        database.enqueue(request);
        return deliver(token, request);
      }
    };
  }

  abstract Database.Session work() throws InterruptedException, IOException, JSONException;

  @Override
  public final void run() {
    try {
      report(work(), true);
    } catch (InterruptedException replaced) {
      // Another job has taken over.
    } catch (IOException | JSONException e) {
      throw new IllegalStateException("the app's stored data is unreadable", e);
    }
  }

  final Database.Session deliver(String token, Request request) throws InterruptedException, IOException, JSONException {
    Reply reply = Storefront.post(Wire.OPERATIONS_PATH, token, request.toJson());
    database.apply(token, reply, request);
    return new Database.Session(token, reply.screen);
  }

  final void report(Database.Session session, boolean last) throws InterruptedException, IOException {
    fonts.supply(session.screen);
    main.post(new Runnable() {
      @Override
      public void run() {
        listener.onSession(Job.this, session, last);
      }
    });
  }
}
