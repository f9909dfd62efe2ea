package com.cartproof.store;

import android.graphics.Canvas;
import android.graphics.Paint;
import android.graphics.Path;
import org.json.JSONArray;
import org.json.JSONException;

/** One figure of a node's art. A shape with too few numbers draws nothing. */
final class Shape {
  /** The side of the square that shapes are measured in. */
  static final float CANVAS = 100;

  private static final int ROUND_RECT = 0, ELLIPSE = 1, POLYGON = 2, STROKE = 3;

  private final int form, color;
  private final float[] numbers;

  Shape(JSONArray json) throws JSONException {
    form = json.optInt(0);
    color = (int) json.optLong(1);
    numbers = new float[Math.max(0, json.length() - 2)];
    for (int i = 0; i < numbers.length; i++) {
      numbers[i] = json.getInt(i + 2);
    }
  }

  /** Scales the numbers, not the canvas: before API 28, a scaled canvas blurs paths. */
  void draw(Canvas canvas, Paint paint, float scale) {
    float[] n = new float[numbers.length];
    for (int i = 0; i < n.length; i++) {
      n[i] = numbers[i] * scale;
    }
    paint.setColor(color);
    paint.setStyle(form == STROKE ? Paint.Style.STROKE : Paint.Style.FILL);
    if (form == ROUND_RECT && n.length >= 5) {
      float radius = Math.min(n[4], Math.min(n[2], n[3]) / 2);
      canvas.drawRoundRect(n[0], n[1], n[0] + n[2], n[1] + n[3], radius, radius, paint);
    } else if (form == ELLIPSE && n.length >= 4) {
      canvas.drawOval(n[0], n[1], n[0] + n[2], n[1] + n[3], paint);
    } else if (form == POLYGON && n.length >= 6) {
      canvas.drawPath(path(n, 0), paint);
    } else if (form == STROKE && n.length >= 3) {
      paint.setStrokeWidth(n[0]);
      paint.setStrokeCap(Paint.Cap.ROUND);
      paint.setStrokeJoin(Paint.Join.ROUND);
      canvas.drawPath(path(n, 1), paint);
    }
  }

  private static Path path(float[] numbers, int first) {
    Path path = new Path();
    path.moveTo(numbers[first], numbers[first + 1]);
    for (int i = first; i + 1 < numbers.length; i += 2) {
      path.lineTo(numbers[i], numbers[i + 1]);
    }
    return path;
  }
}
