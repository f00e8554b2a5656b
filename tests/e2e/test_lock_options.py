"""The command line and the environment of a launch from a lock."""

import pytest

from harness.jars import write_files
from harness.locks import SMALL_PATH, sha256_of, small_application
from harness.probe import agent_jar, marked_jar, module_jar, probe_jar
from harness.process import free_port

LOCK = ["--lock", *SMALL_PATH]
NAMED = ["--lockfile", "jlaunch.lock"]


@pytest.fixture(autouse=True)
def application(tmp_path):
    small_application(tmp_path)
    agent_jar(tmp_path / "unlocked/agent.jar")
    marked_jar(tmp_path / "unlocked/extra.jar")


def test_the_three_ways_to_choose_a_lock(jlaunch, tmp_path):
    jlaunch(*LOCK, "Find").ok()
    jlaunch("--lock", "--lockfile=other.lock", "-cp", "app.jar:libs/b.jar", "Find").ok()
    jlaunch("-Xmx64m").ok("found: a b.")
    jlaunch(env={"JLAUNCH_LOCKFILE": "other.lock"}).ok("found: b.")
    jlaunch(*NAMED, env={"JLAUNCH_LOCKFILE": "other.lock"}).ok("found: a b.")
    jlaunch("--lockfile", "absent.lock").refused("absent.lock")


def test_a_stray_lock_changes_no_command_that_names_what_to_run(jlaunch, tmp_path):
    (tmp_path / "jlaunch.lock").write_text("not even TOML")
    jlaunch("-cp", "app.jar:unlocked/extra.jar", "Find").ok("found: extra.")
    jlaunch("-jar", "app.jar").ok("sun.java.command=[app.jar]")
    jlaunch("-version").ok("version")


def test_with_nothing_to_run_and_no_lock(jlaunch):
    result = jlaunch().expect(1, "jlaunch.lock")
    assert result.stdout == ""


def test_locked_arguments_are_defaults_that_words_after_two_dashes_replace(jlaunch):
    jlaunch(*LOCK, "Probe", "one", "two").ok()
    jlaunch().ok("sun.java.command=[Probe one two]")
    jlaunch("-Dx=1", "--", "--help", "@file", "--", "-Dx=2").ok("command=[Probe --help @file -- -Dx=2]", "x=[1]")
    # An entry point ends with "--", and a container that is given no arguments should get the defaults.
    jlaunch(*NAMED, "--").ok("sun.java.command=[Probe one two]")


@pytest.mark.parametrize("word", ["serve", "--port=8080"])
def test_a_launch_that_fails_for_want_of_two_dashes_says_so(jlaunch, word):
    jlaunch(*LOCK, "Probe").ok()
    result = jlaunch(*NAMED, word)
    assert result.status != 0 and word in result.stderr and ("`--`" in result.stderr or " -- " in result.stderr)


def test_a_command_may_name_locked_things_and_the_locks_order_wins(jlaunch, tmp_path):
    jlaunch("-Dlocked=1", *LOCK, "Probe", "default").ok()
    jlaunch(*NAMED, "Find").ok("found: a b.")
    jlaunch(*NAMED, "-cp", f"libs/b.jar:./libs/a.jar:{tmp_path}/app.jar", "Find").ok("found: a b.")
    jlaunch(*NAMED, *SMALL_PATH, "Probe", "given").ok("locked=[1]", "sun.java.command=[Probe given]")
    jlaunch(*NAMED, "-jar", "app.jar").ok("sun.java.command=[app.jar")


def test_the_locks_options_go_with_the_locked_main_class_only(jlaunch):
    jlaunch("-Dlocked=1", *LOCK, "Find", "default").ok()
    assert "locked=[1]" not in jlaunch(*NAMED, "Probe").ok("sun.java.command=[Probe]").stdout


def test_all_that_a_command_names_must_be_locked(jlaunch, tmp_path):
    probe_jar(tmp_path / "unlocked/app.jar")
    write_files(tmp_path, {"Script.java": "class Script { public static void main(String[] a) {} }"})
    jlaunch(*LOCK, "Find").ok()
    jlaunch(*NAMED, "-cp", "app.jar:unlocked/extra.jar", "Find").refused("unlocked/extra.jar")
    jlaunch(*NAMED, "-cp", "app.jar:unlocked/*", "Find").refused("unlocked/")
    jlaunch(*NAMED, "-jar", "unlocked/app.jar").refused("unlocked/app.jar")
    jlaunch(*NAMED, "Script.java").refused("Script.java")


def test_the_classpath_variable_is_not_read(jlaunch):
    jlaunch(*LOCK, "Find").ok()
    jlaunch(env={"CLASSPATH": "unlocked/extra.jar"}).ok("found: a b.")


@pytest.mark.jdks(since=11)
def test_a_locked_jar_keeps_its_manifest_attributes(jlaunch, tmp_path):
    probe_jar(tmp_path / "app.jar", {"Launcher-Agent-Class": "Agent"})
    jlaunch("--lock", "-jar", "app.jar").ok()
    jlaunch(cwd="/", env={"JLAUNCH_LOCKFILE": tmp_path / "jlaunch.lock"}).ok("launcher agent ran")


@pytest.mark.jdks(8, 17, 25)
def test_the_order_of_option_sources(jlaunch, jdk, tmp_path):
    def options(source):
        """Each source sets its own property and those of all stronger sources."""
        return [f"-D{name}={source}" for name in sources[sources.index(source) :]]

    variables = ["JAVA_TOOL_OPTIONS", *(["JDK_JAVA_OPTIONS"] if jdk.release > 8 else []), "JAVA_OPTS", "JLAUNCH_OPTS"]
    sources = ["lock", *variables, "line", "_JAVA_OPTIONS"]
    (tmp_path / "jlaunch.toml").write_text('options_from_env = ["JAVA_OPTS"]')
    jlaunch(*options("lock"), *LOCK, "Probe").ok()
    environment = {name: " ".join(options(name)) for name in [*variables, "_JAVA_OPTIONS"]}
    result = jlaunch(*options("line"), env=environment).ok(*(f"{source}=[{source}]" for source in sources))
    assert "Picked up JLAUNCH_OPTS" not in result.stderr


@pytest.mark.parametrize(
    ("locked", "other"),
    [
        ("-Xmx64m", "-Xmx96m"),
        ("-Xmx64m", "-XX:MaxHeapSize=96m"),
        ("-XX:+UseSerialGC", "-XX:+UseParallelGC"),
        ("-XX:+UseCompressedOops", "-XX:-UseCompressedOops"),
        ("-XX:MaxMetaspaceSize=64m", "-XX:MaxMetaspaceSize=96m"),
        ("-javaagent:unlocked/agent.jar=locked", "-javaagent:./unlocked/agent.jar=other"),
    ],
)
def test_a_locked_option_gives_way_to_any_other_source(jlaunch, locked, other):
    def vm_options(result):
        return [line[len("option=[") : -1] for line in result.ok().lines if line.startswith("option=[")]

    jlaunch(locked, "-Dkept=1", *LOCK, "Probe", "vm").ok()
    assert sorted(vm_options(jlaunch(other))) == sorted(["-Dkept=1", other])
    assert sorted(vm_options(jlaunch(env={"JAVA_TOOL_OPTIONS": other}))) == sorted(["-Dkept=1", other])


def test_a_locked_stack_size_reaches_main(jlaunch):
    def depth(*words):
        return int(jlaunch("-Xint", *words).ok().lines[0])

    plain = depth("-cp", "app.jar", "Act", "depth")
    jlaunch("-Xss8m", *LOCK, "Act", "depth").ok()
    assert depth() > 6 * plain
    assert depth("-Xss2m") == pytest.approx(depth("-Xss2m", "-cp", "app.jar", "Act", "depth"), rel=0.03)


def test_jlaunch_opts_needs_no_shell_and_no_lock(jlaunch):
    result = jlaunch("-Db=line", "-jar", "app.jar", env={"JLAUNCH_OPTS": """-Da="x y"\n-Db=variable -mx64m"""})
    assert result.ok("a=[x y]", "b=[line]").stderr == ""
    jlaunch("-jar", "app.jar", env={"JLAUNCH_OPTS": '-Da="open'}).refused("JLAUNCH_OPTS")


def test_child_jvms_are_not_held_to_the_lock(jlaunch, tmp_path):
    jlaunch(*LOCK, "Act", "child", "env").ok()
    pin = sha256_of(tmp_path / "jlaunch.lock")
    variables = {"JLAUNCH_LOCKFILE": "jlaunch.lock", "JLAUNCH_LOCK_SHA256": pin, "JLAUNCH_OPTS": "-Dx", "KEPT": "1"}
    assert "JLAUNCH_" not in jlaunch(env=variables).ok("KEPT=1").stdout


# An option that brings in code, and the releases on which it does.
ROUTES = {
    "-javaagent:unlocked/agent.jar": (8, 25),
    "-agentlib:instrument=unlocked/agent.jar": (8, 17),
    "-Xbootclasspath/a:unlocked/extra.jar": (8, 25),
    "-Xbootclasspath/p:unlocked/extra.jar": (8,),
    "-Djava.ext.dirs=unlocked": (8,),
    "-Djava.endorsed.dirs=unlocked": (8,),
    "-Dsun.boot.class.path=unlocked/extra.jar": (8,),
    "--module-path=unlocked": (11,),
    "--upgrade-module-path=unlocked": (17,),
    "--patch-module=java.base=unlocked/extra.jar": (21,),
    "-XX:SharedArchiveFile=unlocked/extra.jar": (17,),
    "-XX:AOTCache=unlocked/extra.jar": (25,),
    "-agentpath:unlocked/extra.jar": (17,),
}


@pytest.mark.parametrize(
    ("option", "jdk"), [(option, release) for option in ROUTES for release in ROUTES[option]], indirect=["jdk"]
)
def test_no_source_of_options_brings_in_unlocked_code(jlaunch, jdk, tmp_path, option):
    write_files(tmp_path, {"options": option})
    jlaunch(*LOCK, "Find").ok()
    jlaunch(option).refused("unlocked", "fix")
    for variable in ["JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JLAUNCH_OPTS"]:
        jlaunch(env={variable: f"-Dx=1 '{option}'"}).refused("unlocked", variable)
    if jdk.release > 8:
        jlaunch("@options").refused("unlocked")
        jlaunch("-XX:VMOptionsFile=options").refused("unlocked")
        jlaunch(env={"JDK_JAVA_OPTIONS": "@options"}).refused("unlocked")
        for variable in ["JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS"]:
            jlaunch(env={variable: "-XX:VMOptionsFile=options"}).refused("unlocked")


@pytest.mark.jdks(8, 17, 25)
def test_no_source_of_options_replaces_the_locked_class_path(jlaunch, jdk, tmp_path):
    option = "-Djava.class.path=app.jar:unlocked/extra.jar"
    write_files(tmp_path, {"options": option})
    jlaunch(*LOCK, "Find").ok()
    jlaunch(option).refused("unlocked/extra.jar")
    jlaunch(env={"_JAVA_OPTIONS": option}).refused("unlocked/extra.jar")
    assert "extra" not in jlaunch(env={"JAVA_TOOL_OPTIONS": option}).stdout
    for value in ["-Djava.class.path=app.jar:libs/b.jar:libs/a.jar", "-Djava.class.path="]:
        assert jlaunch(env={"_JAVA_OPTIONS": value}).stdout in ("", "found: a b.\n")
    if jdk.release > 8:
        jlaunch("-XX:VMOptionsFile=options").refused("unlocked/extra.jar")
        jlaunch(env={"_JAVA_OPTIONS": "-XX:VMOptionsFile=options"}).refused("unlocked/extra.jar")


def test_a_flags_file_cannot_name_an_unlocked_archive(jlaunch, tmp_path):
    write_files(tmp_path, {"flags": "# tuned\n+UseSerialGC\nSharedArchiveFile=unlocked/extra.jar\n"})
    jlaunch(*LOCK, "Find").ok()
    jlaunch("-XX:Flags=flags").refused("unlocked/extra.jar")


def test_an_options_file_in_the_lock_cannot_gain_unlocked_code(jlaunch, tmp_path):
    write_files(tmp_path, {"options": "-Dx=1"})
    jlaunch("-XX:VMOptionsFile=options", *LOCK, "Probe").ok()
    jlaunch().ok("x=[1]")
    write_files(tmp_path, {"options": "-javaagent:unlocked/agent.jar"})
    assert "agent ran" not in jlaunch().stdout


@pytest.mark.jdks(17)
def test_an_unlocked_main_module_is_refused(jlaunch, tmp_path):
    module_jar(tmp_path / "mods/demo.jar")
    jlaunch(*LOCK, "Find").ok()
    jlaunch(*NAMED, "-p", "mods", "-m", "demo/demo.Main").refused("mods")


@pytest.mark.jdks(8, 25)
def test_the_jdks_own_debugger_is_fine(jlaunch):
    jlaunch(*LOCK, "Find").ok()
    debugger = f"-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=127.0.0.1:{free_port()}"
    jlaunch(env={"JAVA_TOOL_OPTIONS": debugger}).ok("Listening for transport", "found: a b.")


def test_an_injected_agent_can_be_allowed_from_the_environment(jlaunch, tmp_path):
    jlaunch(*LOCK, "Find").ok()
    injected = {"JAVA_TOOL_OPTIONS": f"-javaagent:{tmp_path}/unlocked/agent.jar"}
    jlaunch(env=injected).refused("allow_agents", "JLAUNCH_ALLOW_AGENTS")
    jlaunch(env={**injected, "JLAUNCH_ALLOW_AGENTS": f"{tmp_path}/unlocked/*.jar"}).ok("agent ran")
    jlaunch(env={**injected, "JLAUNCH_ALLOW_AGENTS": f"{tmp_path}/libs/*.jar"}).refused("agent.jar")
    roundabout = {"JAVA_TOOL_OPTIONS": f"-javaagent:{tmp_path}/libs/../unlocked/agent.jar"}
    jlaunch(env={**roundabout, "JLAUNCH_ALLOW_AGENTS": f"{tmp_path}/libs/*"}).refused("agent.jar")
    jlaunch(env={**injected, "JLAUNCH_MODE": "warn"}).ok("agent.jar", "agent ran")


def test_locked_options_that_no_other_source_can_stand_in_for(jlaunch):
    unlock, exclude = "-XX:+UnlockDiagnosticVMOptions", "-XX:CompileCommand=exclude,A::b"
    jlaunch(unlock, "-XX:+DebugNonSafepoints", exclude, *LOCK, "Probe", "vm").ok()
    jlaunch(unlock, "-XX:CompileCommand=quiet").ok("option=[-XX:+DebugNonSafepoints]", f"option=[{exclude}]")


@pytest.mark.parametrize(("locked", "other"), ["+-", "-+"])
def test_a_locked_collector_flag_gives_way_to_its_opposite(jlaunch, locked, other):
    jlaunch(f"-XX:{locked}UseParallelGC", *LOCK, "Find").ok()
    jlaunch("--explain", env={"JAVA_TOOL_OPTIONS": f"-XX:{other}UseParallelGC"}).ok("left out")


def test_java_home_may_name_the_jdk_in_use(jlaunch, jdk, tmp_path):
    jlaunch(*LOCK, "Find").ok()
    jlaunch(f"-Djava.home={jdk.home}").ok("found: a b.")
    jlaunch(f"-Djava.home={tmp_path}").refused("-Djava.home")


@pytest.mark.parametrize("option", ["-javaagent:absent.jar=key=secret", "-agentlib:absent=key=secret"])
def test_an_agent_that_cannot_be_locked_is_named_without_its_arguments(jlaunch, option):
    assert "secret" not in jlaunch(option, *LOCK, "Find").expect(2, "absent").output


def test_no_lock_is_written_that_could_not_keep_launching(jlaunch, tmp_path):
    jlaunch("-XX:+AutoCreateSharedArchive", "-XX:SharedArchiveFile=a.jsa", *LOCK, "Find").expect(2, "--train")
    jlaunch(*LOCK, "").expect(2, "no main class")
    assert not (tmp_path / "jlaunch.lock").exists()
