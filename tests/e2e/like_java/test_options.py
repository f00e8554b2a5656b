"""Options that the launcher itself reads, translates or drops."""

import shlex

import pytest

from harness.probe import agent_jar, marked_jar, module_jar, probe_jar

pytestmark = pytest.mark.jdks

ALL, NONE, FROM_9, UP_TO_8, UP_TO_21 = range(99), range(0), range(9, 99), range(9), range(22)

# The command, the releases on which java runs it, and what it then prints.
COMMANDS = [
    ("-cp app.jar Probe a '' 'b c'", ALL, "argument=[a]\nargument=[]\nargument=[b c]"),
    ("-classpath classes Probe", ALL, "java.class.path=[classes]"),
    ("--class-path app.jar Probe", FROM_9, "java.class.path=[app.jar]"),
    ("--class-path=app.jar Probe", FROM_9, "java.class.path=[app.jar]"),
    ("-cp absent -cp app.jar Probe", ALL, "java.class.path=[app.jar]"),
    ("-cp absent -Djava.class.path=app.jar Probe", ALL, "java.class.path=[app.jar]"),
    ("-Djava.class.path=absent -cp app.jar Probe", ALL, "java.class.path=[app.jar]"),
    ("-cp=app.jar Probe", NONE, ""),
    ("-cp -x:app.jar Probe", UP_TO_8, "java.class.path=[-x:app.jar]"),
    ("-cp", NONE, ""),
    ("-cp app.jar", NONE, ""),
    ("-cp app.jar Probe -cp x -version --lock --help -- y", ALL, "argument=[--help]\nargument=[--]\nargument=[y]"),
    ("-cp app.jar Absent", NONE, ""),
    ("-cp app.jar Agent", NONE, ""),
    ("-jar app.jar x", ALL, "sun.java.command=[app.jar x]"),
    ("-jar -Dlate=1 app.jar", ALL, "late=[1]"),
    ("-cp classes -jar app.jar", ALL, "java.class.path=[app.jar]"),
    ("-jar", NONE, ""),
    ("-jar absent.jar", NONE, ""),
    ("-jar classes", NONE, ""),
    ("-server -client -jar app.jar vm", ALL, ""),
    ("-d64 -jar app.jar vm", UP_TO_8, ""),
    ("-ms16m -mx64m -ss2m -noclassgc -jar app.jar vm", ALL, "option=[-Xmx64m]\noption=[-Xss2m]"),
    ("-noverify -jar app.jar vm", ALL, "option=[-Xverify:none]"),
    ("-verify -verifyremote -jar app.jar vm", ALL, "option=[-Xverify:all]\noption=[-Xverify:remote]"),
    ("-verbosegc -jar app.jar vm", ALL, "option=[-verbose:gc]"),
    ("-debug -jar app.jar vm", ALL, ""),
    ("-Xfuture -jar app.jar vm", UP_TO_21, "option=[-Xverify:all]"),
    ("-oss1m -jar app.jar vm", UP_TO_8, "option=[-Xoss1m]"),
    ("-t -jar app.jar", NONE, ""),
    ("-tm -jar app.jar", NONE, ""),
    ("-cs -checksource -noasyncgc -jar app.jar vm", UP_TO_21, ""),
    ("-Xdiag -cp app.jar Absent", NONE, ""),
    ("-ea -Da -Db= -Dc=d=e '-Df=g h' -XX:+UseSerialGC -jar app.jar vm", ALL, "assertions=[true]"),
    ("--enable-preview -jar app.jar vm", range(11, 99), "option=[--enable-preview]"),
    ("--add-opens java.base/java.lang=ALL-UNNAMED -jar app.jar vm", FROM_9, "option=[--add-opens=java.base/"),
    (
        "--add-exports java.base/sun.nio.ch=ALL-UNNAMED --add-reads java.sql=ALL-UNNAMED --add-modules java.sql "
        "--limit-modules java.management,java.sql --upgrade-module-path absent -jar app.jar vm",
        FROM_9,
        "option=[--limit-modules=java.management,java.sql]",
    ),
    ("--enable-native-access ALL-UNNAMED -jar app.jar vm", range(17, 99), "[--enable-native-access=ALL-UNNAMED]"),
    ("--add-opens", NONE, ""),
    ("-Xmistyped -jar app.jar", NONE, ""),
    ("-XX:+Mistyped -jar app.jar", NONE, ""),
    ("--mistyped -jar app.jar", NONE, ""),
    ("-Xmx1k -jar app.jar", NONE, ""),
    ("-javaagent:absent.jar -jar app.jar", NONE, ""),
    ("-version", ALL, "version"),
    ("--version", FROM_9, "Runtime Environment"),
    ("-version -Xmistyped -jar app.jar", ALL, "version"),
    ("-Xint -version", ALL, "interpreted mode"),
    ("-fullversion", ALL, "full version"),
    ("-showversion -jar app.jar", ALL, "Runtime Environment"),
    ("--show-version -jar app.jar", FROM_9, "Runtime Environment"),
    ("-XshowSettings:properties -jar app.jar", ALL, "Property settings"),
    ("-Xmx64m -Xms32m -Xss2m -XshowSettings:vm -jar app.jar", ALL, "Stack Size: 2.00M"),
    ("--dry-run -cp app.jar Absent", NONE, ""),
    ("-X", ALL, "-Xss"),
    ("--list-modules", FROM_9, "java.base@"),
    ("-d java.logging", FROM_9, "exports java.util.logging"),
    ("--validate-modules", FROM_9, ""),
    ("-splash:absent.png -jar app.jar", ALL, "sun.java.command=[app.jar]"),
    ("-XXaltjvm=absent -jar app.jar", NONE, ""),
]


@pytest.mark.parametrize(("command", "runs_on", "shows"), COMMANDS, ids=[case[0][:60] for case in COMMANDS])
def test_command(same, jdk, command, runs_on, shows):
    result = same(*shlex.split(command))
    if jdk.release in runs_on:
        result.ok(shows)
    else:
        assert result.status != 0


def test_the_class_path_defaults_to_the_variable_and_then_to_the_working_directory(same, tmp_path):
    same("Probe", env={"CLASSPATH": "app.jar"}).ok("java.class.path=[app.jar]")
    same("-cp", "classes", "Probe", env={"CLASSPATH": "app.jar"}).ok("java.class.path=[classes]")
    same("Probe", cwd=tmp_path / "classes").ok("sun.java.command=[Probe]")


def test_a_jar_replaces_the_whole_class_path(same, tmp_path):
    probe_jar(tmp_path / "find.jar", {"Main-Class": "Find"})
    marked_jar(tmp_path / "a.jar")
    same("-cp", "a.jar", "-jar", "find.jar", env={"CLASSPATH": "a.jar"}).ok("found:.")


def test_an_alternate_vm_that_is_absent(same):
    same("-jar", "app.jar", env={"JDK_ALTERNATE_VM": "absent"}).expect(4)


def test_agents_run_in_order_before_main(same, tmp_path):
    agent_jar(tmp_path / "agent.jar")
    result = same("-javaagent:agent.jar=one=1", "-javaagent:agent.jar", "-jar", "app.jar").ok()
    assert result.lines[:2] == ["agent ran with one=1", "agent ran with null"]


def test_a_system_class_loader_of_the_application(same):
    same("-Xshare:off", "-Djava.system.class.loader=Loader", "-jar", "app.jar").ok("loader ran")


@pytest.mark.jdks(since=11)
@pytest.mark.parametrize(
    "command",
    [
        "-p mods -m demo/demo.Main -version",
        "--module-path mods/demo.jar --module demo/demo.Main x",
        "--module-path=mods -cp app.jar --module=demo/demo.Main",
        "-p mods --patch-module demo=classes -m demo/demo.Main",
    ],
)
def test_a_main_module(same, tmp_path, command):
    module_jar(tmp_path / "mods/demo.jar")
    same(*command.split()).ok("in module demo", "jdk.module.main=[demo]")


@pytest.mark.jdks(since=11)
@pytest.mark.parametrize("command", ["-p mods -m demo", "-p mods -m absent/A", "-p mods/* -m demo/demo.Main", "-m"])
def test_a_main_module_that_cannot_start(same, tmp_path, command):
    module_jar(tmp_path / "mods/demo.jar")
    same(*command.split()).expect(1)


@pytest.mark.jdks(since=11)
def test_module_resolution_is_shown(jlaunch, java):
    words = ["--show-module-resolution", "--limit-modules", "java.logging", "-cp", "app.jar", "Find"]
    assert sorted(jlaunch(*words).ok("root java.logging").lines) == sorted(java(*words).lines)
