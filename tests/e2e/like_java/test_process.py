"""The main thread, the ways to end, signals, encodings, and the tools that attach."""

import signal

import pytest

from harness.jdks import find_jdk
from harness.probe import main_class
from harness.process import run

pytestmark = pytest.mark.jdks

ACT = ["-cp", "app.jar", "Act"]


@pytest.mark.parametrize(
    ("act", "status", "stdout"),
    [
        ("return", 0, "hook ran\n"),
        ("exit 7", 7, "hook ran\n"),
        ("exit -1", 255, "hook ran\n"),
        ("halt", 9, ""),
        ("throw", 1, "hook ran\n"),
        ("handle", 1, "handled in main\nhook ran\n"),
        ("outlive", 0, "outlived main\nhook ran\n"),
        ("outlive-throw", 1, "outlived main\nhook ran\n"),
        ("daemon", 0, "hook ran\n"),
    ],
)
def test_an_ending(same, act, status, stdout):
    assert same(*ACT, *act.split()).expect(status).stdout == stdout


def test_standard_input_reaches_the_application_whole(same):
    same(*ACT, "echo", stdin="first\nsecond\n").ok("first\nsecond\n")


def test_a_child_process_inherits_the_same(same):
    script = "env | sort; grep -E '^Sig(Blk|Ign)' /proc/self/status; exit 3"
    same(*ACT, "child", "sh", "-c", script).ok("SigBlk", "child gave 3")


def test_no_file_or_signal_mask_is_left_behind(same):
    same(*ACT, "state").ok("SigBlk", "app.jar")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP], ids=lambda number: number.name)
def test_a_signal_runs_the_hooks(java, jlaunch, number):
    for launcher in (java, jlaunch):
        with launcher.start(*ACT, "wait") as process:
            process.wait_for_output("waiting")
            process.stop(number).expect(128 + number, "hook ran")


def test_a_signal_that_was_ignored_stays_ignored(java, jlaunch):
    for launcher in (java, jlaunch):
        with launcher.start(*ACT, "wait", under=["sh", "-c", 'trap "" TERM; exec "$0" "$@"']) as process:
            process.wait_for_output("waiting")
            process.popen.send_signal(signal.SIGTERM)
            process.popen.send_signal(signal.SIGQUIT)
            process.wait_for_output("Full thread dump")
            process.stop(signal.SIGINT).expect(130)


@pytest.mark.parametrize(
    ("options", "variables"),
    [
        ([], {}),
        (["-Xss16m", "-Xss4m"], {}),
        (["-XX:ThreadStackSize=8192"], {}),
        ([], {"JDK_JAVA_OPTIONS": "-Xss8m"}),
        ([], {"JAVA_TOOL_OPTIONS": "-Xss8m"}),
    ],
    ids=["default", "last-Xss", "ThreadStackSize", "JDK_JAVA_OPTIONS", "JAVA_TOOL_OPTIONS"],
)
def test_the_stack_of_main(java, jlaunch, options, variables):
    def depth(launcher):
        return int(launcher("-Xint", *options, *ACT, "depth", env=variables).ok().lines[0])

    assert depth(jlaunch) == pytest.approx(depth(java), rel=0.03)


def test_a_stack_that_is_too_small(same):
    same("-Xss1k", "-jar", "app.jar").expect(1, "stack size specified is too small")


@pytest.mark.parametrize(
    ("locale", "shows"),
    [("C.UTF-8", "argument=[<e9><d83d><de00>]"), ("POSIX", "argument=[<fffd>"), ("xx_XX.UTF-8", "argument=[<fffd>")],
)
def test_arguments_are_decoded_by_the_locale(same, locale, shows):
    same("-Dvalue=é", "-jar", "app.jar", "é😀", b"\xff", "a\nb", env={"LC_ALL": locale}).ok(shows, "argument=[a<a>b]")


def test_encoding_properties_and_arguments(same):
    same("-Dfile.encoding=ISO-8859-1", "-jar", "app.jar", "é").ok("argument=[<e9>]")
    same("-Dsun.jnu.encoding=ISO-8859-1", "-jar", "app.jar", "é").ok()


def test_jps_jcmd_and_native_memory_tracking(jlaunch, jdk):
    def tool(name, *arguments):
        return run([jdk.tool(name), "-J-XX:TieredStopAtLevel=1", *arguments], env=jdk.environment())

    with jlaunch.start("-XX:NativeMemoryTracking=summary", *ACT, "wait") as process:
        process.wait_for_output("waiting")
        tool("jps", "-m").ok(f"{process.pid} Act wait")
        tool("jcmd", process.pid, "VM.native_memory").ok("Java Heap (reserved=")
        assert process.stop().stderr == ""


def test_the_jdks_native_libraries_load(same):
    classes = main_class(
        "java.net.InetAddress.getLoopbackAddress(); java.nio.channels.Selector.open().close();"
        "new java.util.zip.Deflater().end(); java.lang.management.ManagementFactory.getThreadMXBean().getThreadCount();"
        "System.out.println(new java.awt.image.BufferedImage(1, 1, 1).getWidth());"
    )
    same("-Djava.awt.headless=true", "-cp", classes, "Main").ok("1")


def test_a_library_path_that_names_another_jdk(jlaunch, jdk):
    other = find_jdk(25 if jdk.release != 25 else 17).home
    result = jlaunch("-jar", "app.jar", env={"LD_LIBRARY_PATH": f"{other}/lib/server:{other}/lib"})
    result.ok(f"java.home=[{jdk.home}")
