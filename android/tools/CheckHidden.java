import com.cartproof.server.Hidden;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;

/**
 * Prints a line for each hidden member of the device server at each API level, and fails if a
 * framework lacks one. Its argument is the folder that fetch-frameworks.sh prints.
 */
class CheckHidden {
  static final int OLDEST = 26, NEWEST = 36;

  public static void main(String[] args) throws Exception {
    boolean complete = true;
    for (Hidden hidden : Hidden.values()) {
      for (int api = Math.max(OLDEST, hidden.since); api <= NEWEST; api++) {
        boolean found = has(Path.of(args[0], Integer.toString(api), hidden.owner.replace('.', '/') + ".class"), hidden);
        System.out.printf("%s API %d %s.%s%n", found ? "found" : "MISSING", api, hidden.owner, hidden.member);
        complete &= found;
      }
    }
    System.exit(complete ? 0 : 1);
  }

  static boolean has(Path classFile, Hidden hidden) throws Exception {
    if (!Files.exists(classFile)) {
      return false;
    }
    ClassNode owner = new ClassNode();
    new ClassReader(Files.readAllBytes(classFile)).accept(owner, ClassReader.SKIP_CODE);
    return owner.methods.stream().anyMatch(method -> method.name.equals(hidden.member)
        && (method.access & Opcodes.ACC_PUBLIC) != 0
        && Arrays.equals(hidden.parameters, Arrays.stream(Type.getArgumentTypes(method.desc)).map(Type::getClassName).toArray()));
  }
}
