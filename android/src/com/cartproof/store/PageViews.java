package com.cartproof.store;

import android.content.Context;
import android.graphics.Paint;
import android.graphics.Point;
import android.graphics.Rect;
import android.text.InputType;
import android.text.Layout;
import android.text.TextUtils;
import android.util.TypedValue;
import android.view.Gravity;
import android.view.View;
import android.view.ViewGroup;
import android.widget.Button;
import android.widget.CheckBox;
import android.widget.CompoundButton;
import android.widget.EditText;
import android.widget.ImageView;
import android.widget.RadioButton;
import android.widget.TextView;
import android.widget.ToggleButton;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The views of one page: one for each node. None takes a style, so no theme can recase its text. */
final class PageViews {
  private static final int HINT_ALPHA = 0x8CFFFFFF;
  private static final int SELECTION = 0x553B82F6;

  final Page page;
  /** The screen's root, and then its overlay if it has one. */
  final List<View> layers = new ArrayList<>();

  private final Context context;
  private final Shop shop;
  private final Map<Node, View> views = new HashMap<>();
  private Scale scale;

  PageViews(Context context, Shop shop, Scale scale) {
    this.context = context;
    this.shop = shop;
    page = shop.page();
    layers.add(build(page.screen.root));
    if (page.screen.overlay != null) {
      layers.add(build(page.screen.overlay));
    }
    resize(scale);
  }

  void resize(Scale scale) {
    this.scale = scale;
    place(page.screen.root, new Rect());
    if (page.screen.overlay != null) {
      place(page.screen.overlay, new Rect());
    }
  }

  /** Shows what the user has done to the page: its scrolling, typing and focus. */
  void update() {
    for (Map.Entry<Node, View> entry : views.entrySet()) {
      Node node = entry.getKey();
      if (node.scrolls()) {
        shift(entry.getValue(), node);
      } else if (node.kind == Node.Kind.FIELD) {
        EditText view = (EditText) entry.getValue();
        if (!node.text.contentEquals(view.getText())) {
          view.setText(node.text);
        }
        if (page.focuses(node)) {
          view.requestFocus();
          view.setSelection(page.field.from, page.field.to);
        }
      }
    }
  }

  private void shift(View view, Node list) {
    Point by = page.shift(list, scale);
    view.scrollTo(by.x, by.y);
  }

  private View build(Node node) {
    View view = create(node);
    if (view instanceof TextView) {
      setText((TextView) view, node);
    }
    view.setContentDescription(node.description.isEmpty() ? null : node.description);
    view.setEnabled(!node.disabled);
    view.setClickable(node.isClickable());
    view.setLongClickable(false);
    view.setFocusable(node.kind == Node.Kind.FIELD);
    view.setFocusableInTouchMode(node.kind == Node.Kind.FIELD);
    view.setDefaultFocusHighlightEnabled(false);
    view.setImportantForAccessibility(View.IMPORTANT_FOR_ACCESSIBILITY_YES);
    view.setAccessibilityDelegate(new NodeAccess(shop, node));
    for (Node child : node.children) {
      ((ViewGroup) view).addView(build(child));
    }
    views.put(node, view);
    return view;
  }

  private View create(Node node) {
    switch (node.kind) {
      case TEXT:
        return new TextView(context, null, 0);
      case BUTTON:
      case SELECT:
        return new Button(context, null, 0);
      case TOGGLE:
        return checked(new ToggleButton(context, null, 0), node);
      case CHECK:
      case SWITCH: // A real Switch would add its state to its text, and keep room for a knob of its own.
        return checked(new CheckBox(context, null, 0), node);
      case RADIO:
        return checked(new RadioButton(context, null, 0), node);
      case FIELD:
        EditText field = new EditText(context, null, 0);
        field.setInputType(InputType.TYPE_CLASS_TEXT | InputType.TYPE_TEXT_FLAG_NO_SUGGESTIONS);
        field.setShowSoftInputOnFocus(false);
        field.setHint(node.hint);
        field.setHintTextColor(node.ink & HINT_ALPHA);
        field.setHighlightColor(SELECTION);
        return field;
      case IMAGE:
        return new ImageView(context);
      default:
        return new GroupView(context, node);
    }
  }

  private static View checked(CompoundButton button, Node node) {
    button.setChecked(node.checked);
    return button;
  }

  private void setText(TextView view, Node node) {
    int across = node.align.equals("center") ? Gravity.CENTER_HORIZONTAL : node.align.equals("end") ? Gravity.END : Gravity.START;
    view.setGravity(across | Gravity.CENTER_VERTICAL);
    view.setIncludeFontPadding(false);
    view.setTextColor(node.ink);
    view.setTypeface(node.bold ? page.screen.bold : page.screen.regular);
    if (hasFace()) { // As the backend has measured it.
      view.setFontFeatureSettings("'kern' 0, 'liga' 0");
      view.setPaintFlags(view.getPaintFlags() | Paint.SUBPIXEL_TEXT_FLAG | Paint.LINEAR_TEXT_FLAG);
    }
    view.getPaint().setStrikeThruText(node.strike);
    if (node.kind != Node.Kind.FIELD) {
      view.setMaxLines(node.lines);
      view.setEllipsize(TextUtils.TruncateAt.END);
      view.setBreakStrategy(Layout.BREAK_STRATEGY_SIMPLE);
    }
    view.setText(node.text);
  }

  private boolean hasFace() {
    return !page.screen.face.isEmpty();
  }

  private void place(Node node, Rect parent) {
    View view = views.get(node);
    Rect box = scale.box(node);
    Rect frame = new Rect(box);
    frame.offset(-parent.left, -parent.top);
    view.setTag(frame);
    view.setBackground(new Skin(node, scale));
    view.forceLayout();
    if (view instanceof TextView) {
      int pad = Math.round(scale.even(node.pad));
      view.setPadding(pad + scale.across(node.padStart), 0, pad + scale.across(node.padEnd), 0);
      // In pixels, so that the user's font size cannot push text out of the backend's layout.
      ((TextView) view).setTextSize(TypedValue.COMPLEX_UNIT_PX, scale.even(node.size));
      if (hasFace() && node.kind != Node.Kind.FIELD) {
        ((TextView) view).setText(EvenLines.of(node.text, scale.even(node.size)));
      }
    } else if (node.scrolls()) {
      shift(view, node);
    }
    for (Node child : node.children) {
      place(child, box);
    }
  }
}
