import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;

/**
 * A javac that stays warm. Each input line names an argument file; the answer is javac's exit status, and its messages
 * go to a log beside that file.
 */
public class CompileServer {
  public static void main(String[] arguments) throws Exception {
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String file; (file = requests.readLine()) != null; ) {
      int status;
      try (OutputStream log = Files.newOutputStream(Path.of(file + ".log"))) {
        status = ToolProvider.getSystemJavaCompiler().run(null, log, log, "@" + file);
      }
      System.out.println(status);
    }
  }
}
