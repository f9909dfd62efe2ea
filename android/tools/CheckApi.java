import java.io.File;
import java.io.FileInputStream;
import java.util.List;
import java.util.Set;
import org.codehaus.mojo.animal_sniffer.SignatureChecker;
import org.codehaus.mojo.animal_sniffer.logging.PrintWriterLogger;

/**
 * Fails if the classes in a folder use anything outside a signature of Android's public API. The
 * compiler cannot tell: its framework jar has hidden methods too, and java.* comes from the JDK.
 */
class CheckApi {
  public static void main(String[] args) throws Exception {
    SignatureChecker checker = new SignatureChecker(
        new FileInputStream(args[0]), Set.of("com.cartproof.*"), new PrintWriterLogger(System.err));
    checker.setSourcePath(List.of());
    checker.process(new File(args[1]));
    System.exit(checker.isSignatureBroken() ? 1 : 0);
  }
}
