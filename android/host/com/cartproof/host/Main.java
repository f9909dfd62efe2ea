package com.cartproof.host;

import org.junit.runner.JUnitCore;
import org.junit.runner.Result;
import org.junit.runner.Runner;
import org.robolectric.RobolectricTestRunner;

/**
 * Runs {@link AppProcess} or {@link ServerProcess}, as its argument says, under Robolectric for the Go
 * package internal/sim/robolectric. Each life of the app's process is one run, with a new Application.
 */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws Exception {
    // Only its copy in the sandbox may be initialised.
    Runner runner = new RobolectricTestRunner(Class.forName(args[0], false, Main.class.getClassLoader()));
    Result result;
    do {
      result = new JUnitCore().run(runner);
    } while (result.wasSuccessful() && result.getRunCount() > 0);
    result.getFailures().forEach(failure -> System.err.println(failure.getTrace()));
    System.exit(1);
  }
}
