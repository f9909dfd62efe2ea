package com.cartproof.server;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** One request. It is read whole before any of it is performed, so one that was cut does nothing. */
final class Request {
  private static final int MAX_BODY = 16 << 20;

  enum Kind { TOUCH, PRESS, TYPE, SET_TEXT, APPEND_TEXT, PAUSE }

  /** Its fields are read in the order in which they are declared. */
  final class Input {
    final Kind kind = Kind.values()[number()];
    final int fromX = number(), fromY = number(), toX = number(), toY = number();
    final int millis = number(), key = number(), times = number();
    final String text = text();
  }

  private final ByteBuffer body;
  final int id;
  final List<Input> inputs = new ArrayList<>();
  final String marker;
  final List<String> pieces = new ArrayList<>();
  final int quietMillis, limitMillis;
  final boolean wantsTree, wantsPicture;
  final int maxSide, exactWidth, exactHeight, jpegQuality;
  final String shell, setup, script, mark;
  final int scriptMillis;

  private Request(ByteBuffer body) {
    this.body = body;
    id = number();
    for (int n = number(); n > 0; n--) {
      inputs.add(new Input());
    }
    marker = text();
    for (int n = number(); n > 0; n--) {
      pieces.add(text());
    }
    quietMillis = number();
    limitMillis = number();
    wantsTree = number() != 0;
    wantsPicture = number() != 0;
    maxSide = number();
    exactWidth = number();
    exactHeight = number();
    jpegQuality = number();
    shell = text();
    setup = text();
    script = text();
    mark = text();
    scriptMillis = number();
  }

  /** Returns null when the host has gone. */
  static Request read(DataInputStream in) throws IOException {
    try {
      byte[] letters = new byte[4];
      in.readFully(letters);
      String tag = new String(letters, US_ASCII);
      int size = in.readInt();
      if (!(tag.equals("LOOK") || tag.equals("INPT")) || size < 0 || size > MAX_BODY) {
        throw new IOException("not the device server's protocol");
      }
      byte[] body = new byte[size];
      in.readFully(body);
      return new Request(ByteBuffer.wrap(body));
    } catch (EOFException e) {
      return null;
    }
  }

  boolean touches() {
    return !inputs.isEmpty() && inputs.get(0).kind == Kind.TOUCH;
  }

  /** Whether a marker's description ends the wait. */
  boolean awaits(String description) {
    int from = 0;
    for (String piece : pieces) {
      from = description.indexOf(piece, from);
      if (from < 0) {
        return false;
      }
      from += piece.length();
    }
    return true;
  }

  private int number() {
    int number = 0;
    for (int shift = 0; ; shift += 7) {
      byte part = body.get();
      number |= (part & 0x7f) << shift;
      if (part >= 0) {
        return number;
      }
    }
  }

  private String text() {
    byte[] text = new byte[number()];
    body.get(text);
    return new String(text, UTF_8);
  }
}
