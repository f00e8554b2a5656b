import java.io.File;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.*;
import org.apache.maven.eventspy.EventSpy;

/**
 * Watches a Maven build, and writes one JSON report for each module into the folder named by jlaunch.reports.
 *
 * <p>dependency:build-classpath was rejected: a project's own settings for that plugin silently override the command
 * line's, ours would leak into the project's executions, and an offline build may not have it.
 */
public class ReportModules implements EventSpy {
  private static final List<String> STARTERS =
      Arrays.asList("spring-boot-maven-plugin", "jib-maven-plugin", "exec-maven-plugin", "javafx-maven-plugin");
  private static final List<String> MAIN_PROPERTIES =
      Arrays.asList("start-class", "exec.mainClass", "mainClass", "main.class");

  // A module shows each plugin only the scopes that it asks for, so the widest view is kept.
  private final Map<Object, List<?>> resolved = new IdentityHashMap<>();
  private final Set<Object> shaded = Collections.newSetFromMap(new IdentityHashMap<>());

  public void init(Context context) {}

  public void close() {}

  public synchronized void onEvent(Object event) throws Exception {
    if (!event.getClass().getName().endsWith("ExecutionEvent")) return;
    String type = call(event, "getType").toString();
    if (type.equals("MojoSucceeded")) {
      Object project = call(event, "getProject");
      List<?> artifacts = list(project, "getArtifacts");
      if (artifacts.size() >= resolved.getOrDefault(project, Collections.emptyList()).size()) {
        resolved.put(project, artifacts);
      }
      if (call(call(event, "getMojoExecution"), "getGoal").equals("shade")) shaded.add(project);
    } else if (type.equals("SessionEnded")) {
      writeReports(call(event, "getSession"));
    }
  }

  private void writeReports(Object session) throws Exception {
    String folder = ((Properties) call(session, "getUserProperties")).getProperty("jlaunch.reports");
    List<?> projects = list(session, "getProjects");
    for (int i = 0; i < projects.size(); i++) {
      if (!resolved.containsKey(projects.get(i)) || call(projects.get(i), "getPackaging").equals("pom")) continue;
      byte[] text = json(module(projects.get(i), projects)).getBytes(StandardCharsets.UTF_8);
      Files.write(new File(folder, i + ".json").toPath(), text);
    }
  }

  private Map<String, Object> module(Object project, List<?> reactor) throws Exception {
    Object main = call(project, "getArtifact");
    List<Object> packages = new ArrayList<>();
    packages.add(call(main, "getFile"));
    for (Object attached : list(project, "getAttachedArtifacts")) packages.add(call(attached, "getFile"));
    packages.removeIf(Objects::isNull);

    Map<String, Object> code = artifact(main, reactor);
    // The shaded jar holds the dependencies too, and after a second build so does the "original" beside it.
    if (shaded.contains(project) && code.get("file") != null && !code.get("file").toString().endsWith(".war")) {
      code.put("file", classes(project));
    }

    List<Object> dependencies = new ArrayList<>();
    for (Object each : resolved.get(project)) {
      boolean isCode = (Boolean) call(call(each, "getArtifactHandler"), "isAddedToClasspath");
      if (isCode && !call(each, "getScope").equals("test")) dependencies.add(artifact(each, reactor));
    }

    Map<String, Object> module = new LinkedHashMap<>();
    module.put("name", call(project, "getArtifactId"));
    module.put("selector", call(project, "getGroupId") + ":" + call(project, "getArtifactId"));
    module.put("directory", call(project, "getBasedir"));
    module.put("code", code.get("file") == null ? Collections.emptyList() : Collections.singletonList(code));
    module.put("packages", packages);
    module.put("main_classes", mainClasses(project));
    module.put("dependencies", dependencies);
    return module;
  }

  private static Map<String, Object> artifact(Object artifact, List<?> reactor) throws Exception {
    Map<String, Object> facts = new LinkedHashMap<>();
    facts.put("file", call(artifact, "getFile"));
    facts.put("group", call(artifact, "getGroupId"));
    facts.put("artifact", call(artifact, "getArtifactId"));
    facts.put("version", call(artifact, "getBaseVersion"));
    facts.put("resolved_version", call(artifact, "getVersion"));
    facts.put("classifier", call(artifact, "getClassifier"));
    facts.put("provided", Arrays.asList("provided", "system").contains(call(artifact, "getScope")));
    for (Object project : reactor) {
      if (call(project, "getGroupId").equals(facts.get("group"))
          && call(project, "getArtifactId").equals(facts.get("artifact"))
          && call(project, "getVersion").equals(facts.get("version"))) {
        facts.put("own", true);
        facts.put("reproducible", isReproducible(project));
        if (Objects.toString(facts.get("classifier"), "").isEmpty()) {
          facts.put("classes", Collections.singletonList(classes(project)));
        }
      }
    }
    return facts;
  }

  private static Object classes(Object project) throws Exception {
    return call(call(project, "getBuild"), "getOutputDirectory");
  }

  private static boolean isReproducible(Object project) throws Exception {
    // One character turns the setting off, and the jar plugin ignores it before 3.2.
    if (properties(project).getProperty("project.build.outputTimestamp", "").length() < 2) return false;
    for (Object plugin : list(project, "getBuildPlugins")) {
      if (call(plugin, "getArtifactId").equals("maven-jar-plugin")) {
        return !String.valueOf(call(plugin, "getVersion")).matches("(2|3\\.[01])\\..*");
      }
    }
    return false;
  }

  private static List<Object> mainClasses(Object project) throws Exception {
    List<Object> names = new ArrayList<>();
    for (Object plugin : list(project, "getBuildPlugins")) {
      Object settings = call(plugin, "getConfiguration");
      if (settings != null && STARTERS.contains(call(plugin, "getArtifactId"))) findMainClasses(settings, names);
    }
    for (String name : MAIN_PROPERTIES) names.add(properties(project).getProperty(name));
    names.removeIf(Objects::isNull);
    return names;
  }

  private static void findMainClasses(Object element, List<Object> names) throws Exception {
    if (call(element, "getName").equals("mainClass")) names.add(call(element, "getValue"));
    for (Object child : (Object[]) call(element, "getChildren")) findMainClasses(child, names);
  }

  private static Properties properties(Object project) throws Exception {
    return (Properties) call(project, "getProperties");
  }

  private static List<?> list(Object target, String getter) throws Exception {
    return new ArrayList<>((Collection<?>) call(target, getter));
  }

  private static Object call(Object target, String getter) throws Exception {
    Method method = target.getClass().getMethod(getter);
    method.setAccessible(true);
    return method.invoke(target);
  }

  private static String json(Object value) {
    if (value instanceof Boolean) return value.toString();
    if (value instanceof Map) {
      StringJoiner members = new StringJoiner(",", "{", "}");
      ((Map<?, ?>) value).forEach((key, each) -> members.add(json(key) + ":" + json(each)));
      return members.toString();
    }
    if (value instanceof List) {
      StringJoiner items = new StringJoiner(",", "[", "]");
      ((List<?>) value).forEach(each -> items.add(json(each)));
      return items.toString();
    }
    StringBuilder text = new StringBuilder("\"");
    for (char c : Objects.toString(value, "").toCharArray()) {
      text.append(c < ' ' || c == '"' || c == '\\' ? String.format("\\u%04x", (int) c) : c);
    }
    return text.append('"').toString();
  }
}
