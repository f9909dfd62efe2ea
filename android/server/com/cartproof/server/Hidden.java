package com.cartproof.server;

import java.lang.reflect.InvocationTargetException;

/**
 * Every member that the server uses beyond the public API 26. It reaches them through this list
 * alone, which tools/CheckHidden.java compares with the framework of each API level.
 */
public enum Hidden {
  NEW_CONNECTION(26, "android.app.UiAutomationConnection", "<init>"),
  NEW_AUTOMATION(26, "android.app.UiAutomation", "<init>", "android.os.Looper", "android.app.IUiAutomationConnection"),
  CONNECT(26, "android.app.UiAutomation", "connect", "int"),
  DISCONNECT(26, "android.app.UiAutomation", "disconnect"),
  CLEAR_CACHE(34, "android.app.UiAutomation", "clearCache"),
  DISPLAY_MANAGER(26, "android.hardware.display.DisplayManagerGlobal", "getInstance"),
  REAL_DISPLAY(26, "android.hardware.display.DisplayManagerGlobal", "getRealDisplay", "int"),
  WINDOW_MANAGER(26, "android.view.WindowManagerGlobal", "getWindowManagerService"),
  STABLE_INSETS(26, "android.view.IWindowManager", "getStableInsets", "int", "android.graphics.Rect");

  /** The first API level at which the server uses it. */
  public final int since;
  public final String owner;
  public final String member;
  public final String[] parameters;

  Hidden(int since, String owner, String member, String... parameters) {
    this.since = since;
    this.owner = owner;
    this.member = member;
    this.parameters = parameters;
  }

  /** The target is null for a constructor or a static method. */
  Object call(Object target, Object... arguments) {
    try {
      Class<?>[] types = new Class<?>[parameters.length];
      for (int i = 0; i < types.length; i++) {
        types[i] = parameters[i].equals("int") ? int.class : Class.forName(parameters[i]);
      }
      Class<?> type = Class.forName(owner);
      return member.equals("<init>")
          ? type.getConstructor(types).newInstance(arguments)
          : type.getMethod(member, types).invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw new IllegalStateException(e.getCause());
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("this Android has no " + owner + "." + member + ": " + e);
    }
  }
}
