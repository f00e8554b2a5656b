"""Each kind of root is found and named, and what is no leak is not reported."""

import pytest

from harness.jars import write_files, write_jar
from harness.javac import compile_java
from harness.maven import maven_jars
from harness.process import run
from harness.redeploy import write_application

ALL_JDKS = pytest.mark.jdks(8, 17, 25, full=[11, 21])
REGISTRY = "server.Registry.ALL"

# How the application leaks: the finding's kind, the end of its holder's name, and words of its cure.
ROOTS = {
    "static": ("leak-static-field", REGISTRY, "remove the application's entry"),
    "listener": ("leak-static-field", "server.Registry.listeners", "remove the application's entry"),
    "thread-local": ("leak-thread-local", "java.lang.Thread.threadLocals", "ThreadLocal.remove"),
    "driver": ("leak-jdbc-driver", "java.sql.DriverManager.registeredDrivers", "the server's class path"),
    "shutdown-hook": ("leak-shutdown-hook", "java.lang.ApplicationShutdownHooks.hooks", "removeShutdownHook"),
    "context-loader": ("leak-context-class-loader", "java.lang.Thread.contextClassLoader", "finally"),
    "thread": ("leak-running-thread", "a thread in app.App.lambda$leak$", "stop the thread"),
    "mbean": ("leak-mbean", "com.sun.jmx.mbeanserver.NamedObject.object", "unregisterMBean"),
    "log-handler": ("leak-logging", ".handlers", "removeHandler"),
    "log-formatter": ("leak-logging", "java.util.logging.Handler.formatter", "formatter"),
    "introspector": ("soft-introspector", ".beans.", "flushCaches"),
}


def h2():
    return maven_jars("com.h2database:h2:2.2.224")[0]


def summary(report):
    """For each finding: its kind, its holder and the number of its loaders."""
    return sorted((each["kind"], each.get("symbol"), int(each["message"].split()[0])) for each in report["findings"])


def loader_rows(report):
    """The applications' loaders in the tree, as counts by state."""
    return {
        row["state"]: row["count"]
        for row in report["sections"]["loaders"]["rows"]
        if row["loader"] == "java.net.URLClassLoader"
    }


@ALL_JDKS
def test_ten_clean_deployments_leave_nothing(leaks, tmp_path):
    write_application(tmp_path / "app.jar")
    report = leaks("redeploy:app.jar:none:10")
    assert report["findings"] == []
    assert loader_rows(report) == {}


@ALL_JDKS
@pytest.mark.parametrize("way", ROOTS)
def test_ten_leaking_deployments_are_one_finding(leaks, tmp_path, way):
    kind, holder, cure = ROOTS[way]
    write_application(tmp_path / "app.jar")
    report = leaks(f"redeploy:app.jar{f',{h2()}' if way == 'driver' else ''}:{way}:10")
    (finding,) = report["findings"]
    assert (finding["kind"], finding["severity"]) == (kind, "warning" if way == "introspector" else "error")
    assert holder in finding["symbol"]
    assert cure in finding["fix"]
    assert finding["message"].startswith("10 class loaders with 3")
    assert sum(step.endswith("(the holder)") for step in finding["reached"]) == 1
    assert loader_rows(report) == {"closed": 10}


@ALL_JDKS
def test_less_common_holders_are_told_apart(leaks, small_app, jdk):
    ways = ["class-value", "thread-field", "local", "provider", "timer", "soft", "weak"]
    report = leaks(*(f"redeploy:app.jar:{way}:2" for way in ways))
    found = {kind: (holder, count) for kind, holder, count in summary(report)}
    assert found == {
        "leak-class-value": ("java.lang.Class.classValueMap", 2),
        "leak-thread": ("java.lang.Thread.uncaughtExceptionHandler", 2),
        "leak-local-variable": ("a variable of server.Server.hold", 2),
        "leak-security-provider": ("sun.security.jca.ProviderConfig.provider", 2),
        "leak-context-class-loader": ("java.lang.Thread.contextClassLoader", 2),
        "soft-static-field": (REGISTRY, 2),
    }


@pytest.mark.jdks(8, 17)
def test_a_thread_keeps_the_context_of_the_code_that_started_it(leaks, small_app):
    report = leaks("redeploy:app.jar:inherited-context:2")
    assert summary(report) == [("leak-inherited-context", "java.lang.Thread.inheritedAccessControlContext", 2)]
    assert report["findings"][0]["details"][0].endswith('from thread "sweeper"')


@ALL_JDKS
def test_links_that_a_heap_walk_does_not_report_are_followed(leaks, small_app):
    ways = ["empty-array", "unlinked-class", "proxy", "exception"]
    assert summary(leaks(*(f"redeploy:app.jar:{way}:1" for way in ways))) == [("leak-static-field", REGISTRY, 4)]


def test_a_native_library_is_a_root(leaks, small_app, jdk, tmp_path):
    source = """#include <jni.h>
        void Java_server_Registry_keepNatively(JNIEnv* e, jclass c, jobject o) { (*e)->NewGlobalRef(e, o); }"""
    write_files(tmp_path, {"keep.c": source})
    headers = [f"-I{jdk.home}/include", f"-I{jdk.home}/include/linux"]
    run(["cc", "-shared", "-fPIC", *headers, "keep.c", "-o", "keep.so"], cwd=tmp_path).ok()
    report = leaks("load:keep.so", "redeploy:app.jar:native:2")
    assert summary(report) == [("leak-native-reference", "a JNI global reference", 2)]


def test_a_library_is_sent_to_the_servers_class_path(leaks, small_app):
    library, own = leaks(f"redeploy:app.jar,{h2()}:library:2", f"redeploy:app.jar,{h2()}:other:1")["findings"]
    assert "move the library with org.h2.util.IntArray to the server's class path" in library["fix"]
    assert "class path" not in own["fix"]


@ALL_JDKS
def test_the_path_is_the_shortest_strong_one(leaks, small_app):
    (finding,) = leaks("redeploy:app.jar:near-and-far:1")["findings"]
    assert finding["reached"] == [
        "static server.Registry.OTHERS (the holder)",
        "java.util.ArrayList.elementData",
        "java.lang.Object[]",
        "an instance of app.App",
        "loader java.net.URLClassLoader",
    ]


def test_each_deployment_holding_the_one_before_is_one_finding(leaks, small_app):
    assert summary(leaks("redeploy:app.jar:predecessor:6")) == [
        ("leak-static-field", "app.App.predecessor", 5),
        ("leak-static-field", "server.Registry.last", 1),
    ]


@ALL_JDKS
def test_older_copies_leak_though_nobody_closed_them(leaks, small_app):
    report = leaks("replace:app.jar:other", "replace:app.jar:other", "replace:app.jar:static")
    assert summary(report) == [("leak-static-field", "server.Registry.OTHERS", 2)]
    assert loader_rows(report) == {"older copy": 2, "live": 1}


def test_an_older_version_in_another_jar_leaks(leaks, tmp_path):
    write_application(tmp_path / "app-1.0.jar", 3)
    write_application(tmp_path / "app-1.1.jar", 4)
    report = leaks("replace:app-1.0.jar:static", "replace:app-1.1.jar:static")
    assert summary(report) == [("leak-static-field", REGISTRY, 1)]


@ALL_JDKS
def test_live_plugins_side_by_side_are_no_leak(leaks, small_app, tmp_path):
    for name in ("mail", "chat", "plugin1", "plugin2"):
        write_application(tmp_path / f"{name}.jar", 3)
    # Each of these two has a class of its own, beside a library that both load from the same jar.
    for name in ("red", "green"):
        part = compile_java(f"package app; class Part3 extends {name} {{}} class {name} {{}}")
        write_jar(tmp_path / f"{name}.jar", part)
    plugins = ["mail.jar", "chat.jar", "plugin1.jar", "plugin2.jar", "red.jar,app.jar", "green.jar,app.jar"]
    report = leaks(*(f"plugin:{jars}" for jars in plugins))
    assert report["findings"] == []
    assert loader_rows(report) == {"live": 6}


@ALL_JDKS
@pytest.mark.parametrize(
    ("shape", "holder"),
    [
        ("chain", "server.Ballast$Link.value"),
        ("hash-map", "server.Ballast.map"),
        ("tree-map", "server.Ballast.map"),
        ("linked-list", "server.Ballast.list"),
    ],
)
def test_a_leak_deep_inside_a_large_structure(leaks, small_app, shape, holder):
    report = leaks(f"fill:{shape}:450000", "redeploy:app.jar:buried:3")
    assert summary(report) == [("leak-static-field", holder, 3)]
    reached = report["findings"][0]["reached"]
    assert len(reached) < 40
    if shape == "chain":
        # 450,002 hops: the static field, 450,000 links, and the value.
        link = "server.Ballast$Link.next (63 times)"
        assert reached[:4] == ["static server.Ballast.chain", link, "(449874 steps left out)", link]


@pytest.mark.jdks(17, 25)
@pytest.mark.parametrize("collector", ["Serial", "Parallel", "G1", "Z", "Shenandoah"])
def test_every_collector(leaks, small_app, collector):
    steps = ["fill:hash-map:450000", "redeploy:app.jar:buried:2", "redeploy:app.jar:none:2"]
    report = leaks(*steps, options=[f"-XX:+Use{collector}GC", "-Xmx256m"])
    assert summary(report) == [("leak-static-field", "server.Ballast.map", 2)]
