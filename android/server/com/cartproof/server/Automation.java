package com.cartproof.server;

import android.accessibilityservice.AccessibilityServiceInfo;
import android.app.UiAutomation;
import android.graphics.Bitmap;
import android.graphics.Rect;
import android.os.Build;
import android.os.Bundle;
import android.os.HandlerThread;
import android.view.Display;
import android.view.InputEvent;
import android.view.KeyCharacterMap;
import android.view.KeyEvent;
import android.view.accessibility.AccessibilityEvent;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityWindowInfo;

/** A real device, through its only UiAutomation connection. */
final class Automation implements Device, AutoCloseable {
  private final UiAutomation automation;
  private final KeyCharacterMap keyboard = KeyCharacterMap.load(KeyCharacterMap.VIRTUAL_KEYBOARD);
  private volatile long lastEvent = System.nanoTime();

  Automation() {
    HandlerThread events = new HandlerThread("cartproof-events");
    events.start();
    automation = (UiAutomation) Hidden.NEW_AUTOMATION.call(null, events.getLooper(), Hidden.NEW_CONNECTION.call(null));
    Hidden.CONNECT.call(automation, UiAutomation.FLAG_DONT_SUPPRESS_ACCESSIBILITY_SERVICES);
    AccessibilityServiceInfo service = automation.getServiceInfo();
    service.flags |= AccessibilityServiceInfo.FLAG_RETRIEVE_INTERACTIVE_WINDOWS;
    automation.setServiceInfo(service);
    automation.setOnAccessibilityEventListener(new UiAutomation.OnAccessibilityEventListener() {
      @Override
      public void onAccessibilityEvent(AccessibilityEvent event) {
        lastEvent = System.nanoTime();
      }
    });
  }

  @Override
  public void close() {
    Hidden.DISCONNECT.call(automation);
  }

  @Override
  public Screen screen() {
    Screen screen = new Screen();
    Display display = (Display) Hidden.REAL_DISPLAY.call(Hidden.DISPLAY_MANAGER.call(null), Display.DEFAULT_DISPLAY);
    display.getRealSize(screen.size);
    screen.rotation = display.getRotation();
    Hidden.STABLE_INSETS.call(Hidden.WINDOW_MANAGER.call(null), Display.DEFAULT_DISPLAY, screen.stableInsets);
    clearCache();
    for (AccessibilityWindowInfo window : automation.getWindows()) {
      Rect bounds = new Rect();
      window.getBoundsInScreen(bounds);
      if (window.getType() == AccessibilityWindowInfo.TYPE_SYSTEM) {
        screen.systemWindows.add(bounds);
      } else if (window.getType() == AccessibilityWindowInfo.TYPE_INPUT_METHOD && !bounds.isEmpty()) {
        screen.keyboardTop = Math.max(1, bounds.top);
      }
    }
    return screen;
  }

  @Override
  public boolean inject(InputEvent event, boolean sync) {
    return automation.injectInputEvent(event, sync);
  }

  @Override
  public KeyEvent[] keysFor(char character) {
    return keyboard.getEvents(new char[] {character});
  }

  @Override
  public AccessibilityNodeInfo root() {
    clearCache();
    return automation.getRootInActiveWindow();
  }

  private void clearCache() {
    AccessibilityServiceInfo service = automation.getServiceInfo();
    if (service == null) {
      throw new Error("the UiAutomation connection is lost"); // Only a new process gets another.
    }
    if (Build.VERSION.SDK_INT >= Hidden.CLEAR_CACHE.since) {
      Hidden.CLEAR_CACHE.call(automation);
    } else {
      automation.setServiceInfo(service); // It clears the cache too.
    }
  }

  @Override
  public AccessibilityNodeInfo child(AccessibilityNodeInfo parent, int index) {
    return parent.getChild(index);
  }

  @Override
  public boolean refresh(AccessibilityNodeInfo node) {
    return node.refresh();
  }

  @Override
  public boolean setText(AccessibilityNodeInfo field, String text) {
    Bundle arguments = new Bundle();
    arguments.putCharSequence(AccessibilityNodeInfo.ACTION_ARGUMENT_SET_TEXT_CHARSEQUENCE, text);
    return field.performAction(AccessibilityNodeInfo.ACTION_SET_TEXT, arguments);
  }

  @Override
  public long lastEvent() {
    return lastEvent;
  }

  @Override
  public Bitmap screenshot() {
    return automation.takeScreenshot();
  }
}
