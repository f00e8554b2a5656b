package greeter;

/** Version 2, which the application is compiled against. */
public class Greeter {
  public static String greet() {
    return "Hello!";
  }

  public static String greet(String name) {
    return "Hello, " + name + "!";
  }
}
