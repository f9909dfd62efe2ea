package com.cartproof.server;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/** Fields on their way to the host. */
final class Frame extends ByteArrayOutputStream {
  Frame numbers(int... numbers) {
    for (int number : numbers) {
      for (number = Math.max(0, number); number >= 0x80; number >>= 7) {
        write(number | 0x80);
      }
      write(number);
    }
    return this;
  }

  Frame bytes(byte[] bytes) {
    numbers(bytes.length).write(bytes, 0, bytes.length);
    return this;
  }

  Frame text(String text) {
    return bytes(text.getBytes(UTF_8));
  }

  /** One write, as adbd sends each by itself. */
  void send(String tag, OutputStream out) throws IOException {
    out.write(ByteBuffer.allocate(8 + count).put(tag.getBytes(US_ASCII)).putInt(count).put(buf, 0, count).array());
    out.flush();
  }
}
