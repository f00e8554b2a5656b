import greeter.Greeter;

public class Main {
  public static void main(String[] arguments) {
    System.out.println(Greeter.greet("world"));
  }
}
