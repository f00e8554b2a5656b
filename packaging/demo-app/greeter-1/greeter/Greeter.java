package greeter;

/** Version 1, a copy of which is buried in a fat jar. */
public class Greeter {
  public static String greet() {
    return "Hello!";
  }
}
