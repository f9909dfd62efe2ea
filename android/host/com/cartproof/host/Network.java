package com.cartproof.host;

import android.os.Looper;
import android.os.NetworkOnMainThreadException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.Proxy;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;

/** Leads the app's HTTP to the phone's reverse tunnel and nowhere else, and keeps it off the main thread. */
final class Network extends URLStreamHandler {
  /** Was made before this handler was installed, so it and the URLs made from it have the JDK's. */
  private final URL direct;
  private volatile int devicePort, hostPort;

  Network() {
    try {
      direct = new URL("http://127.0.0.1");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    URL.setURLStreamHandlerFactory(protocol -> protocol.equals("http") ? this : null);
  }

  void route(int devicePort, int hostPort) {
    this.devicePort = devicePort;
    this.hostPort = hostPort;
  }

  @Override
  protected URLConnection openConnection(URL url) throws IOException {
    if (Looper.getMainLooper().isCurrentThread()) {
      throw new NetworkOnMainThreadException();
    }
    if (!url.getHost().equals("127.0.0.1") || url.getPort() != devicePort) {
      throw new ConnectException("no tunnel leads to " + url.getAuthority());
    }
    return new URL(direct, "//127.0.0.1:" + hostPort + url.getFile()).openConnection(Proxy.NO_PROXY);
  }

  @Override
  protected URLConnection openConnection(URL url, Proxy proxy) throws IOException {
    return openConnection(url);
  }
}
