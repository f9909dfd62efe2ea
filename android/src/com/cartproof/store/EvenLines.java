package com.cartproof.store;

import android.graphics.Paint;
import android.text.SpannableString;
import android.text.Spanned;
import android.text.style.LineHeightSpan;

/** Gives lines of any font the height of Roboto's, which is what the backend leaves room for. */
final class EvenLines implements LineHeightSpan {
  private static final float ASCENT = 0.928f;
  private static final float HEIGHT = 1.172f;

  private final float em;

  private EvenLines(float em) {
    this.em = em;
  }

  static CharSequence of(String text, float em) {
    SpannableString spanned = new SpannableString(text);
    spanned.setSpan(new EvenLines(em), 0, text.length(), Spanned.SPAN_INCLUSIVE_INCLUSIVE);
    return spanned;
  }

  @Override
  public void chooseHeight(CharSequence text, int start, int end, int spanTop, int lineTop, Paint.FontMetricsInt line) {
    line.ascent = -Math.round(em * ASCENT);
    line.descent = line.ascent + Math.round(em * HEIGHT);
    line.top = line.ascent;
    line.bottom = line.descent;
  }
}
