package com.cartproof.host;

import com.cartproof.server.Server;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Base64;
import org.junit.Test;
import org.robolectric.annotation.Config;
import org.robolectric.annotation.GraphicsMode;

/**
 * The device server's process. It asks and the simulated phone answers, even for its stdin and
 * stdout. One run serves each life of the server in turn.
 */
@Config(sdk = {26, 35})
@GraphicsMode(GraphicsMode.Mode.NATIVE)
public final class ServerProcess {
  @Test
  public void live() throws Exception {
    PhoneDevice phone = new PhoneDevice();
    OutputStream stdout = new OutputStream() {
      @Override
      public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
      }

      @Override
      public void write(byte[] data, int from, int length) {
        phone.ask("write", "Data", Base64.getEncoder().encodeToString(Arrays.copyOfRange(data, from, from + length)));
      }
    };
    while (true) {
      phone.ask("start");
      new Server(phone, phone, phone).serve(stdin(phone), stdout);
    }
  }

  private static InputStream stdin(PhoneDevice phone) {
    return new InputStream() {
      private ByteArrayInputStream piece = new ByteArrayInputStream(new byte[0]);

      @Override
      public int read() {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
      }

      @Override
      public int read(byte[] into, int from, int length) {
        if (piece.available() == 0) {
          piece = new ByteArrayInputStream(PhoneDevice.data(phone.ask("read")));
        }
        return piece.read(into, from, length);
      }
    };
  }
}
