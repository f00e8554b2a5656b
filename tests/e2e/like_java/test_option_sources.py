"""Argument files, and the variables and files that carry options."""

import pytest

from harness.probe import marked_jar

pytestmark = pytest.mark.jdks(since=11)

# What follows "-jar app.jar" in an argument file, and the arguments that main gets.
GRAMMAR = {
    "separators": (b"a\tb\fc\rd\r\ne  f", ["a", "b", "c", "d", "e", "f"]),
    "quotes": (b"""a"b c"d 'e "f"' "g 'h'" "" x""", ["ab cd", 'e "f"', "g 'h'", "", "x"]),
    "open-quote": (b'"a b\nc "d', ["a b", "c", "d"]),
    "backslashes": (rb'a\nb "c\nd\te\rf\fg\qh\\i\"j"', ["a\\nb", 'c<a>d<9>e<d>f<c>gqh\\i"j']),
    "joined-lines": (b'"a\\\n   b" "c\\\r\n\t d"', ["ab", "cd"]),
    "comments": (b'a # b\nlost#x\nc "#d" "kept"lost#x\nglued', ["a", "c", "#d", "keptglued"]),
    "no-nesting": (b"@other @@x @", ["@other", "@@x", "@"]),
    "bytes": ("é😀".encode() + b" \xff", ["<e9><d83d><de00>", "<fffd>"]),
}


def arguments_of(result):
    return [line[len("argument=[") : -1] for line in result.ok().lines if line.startswith("argument=[")]


@pytest.mark.parametrize("name", GRAMMAR)
def test_argument_file_grammar(same, tmp_path, name):
    text, expected = GRAMMAR[name]
    (tmp_path / "args").write_bytes(b"-jar app.jar " + text)
    assert arguments_of(same("@args")) == expected


def test_argument_files_are_expanded_only_before_the_main_class(same, tmp_path):
    (tmp_path / "path").write_text("app.jar")
    (tmp_path / "main").write_text("Probe first")
    assert arguments_of(same("-cp", "@path", "@main", "@path", "@@x")) == ["first", "@path", "@@x"]


def test_an_escaped_or_lone_at_sign_is_a_word(same):
    same("-cp", "@@x:app.jar", "Probe").ok("java.class.path=[@x:app.jar]")
    same("-cp", "app.jar", "@").expect(1, "main class @")


def test_argument_files_that_java_rejects(same, tmp_path):
    same("@absent", "-jar", "app.jar").expect(1, "absent")
    (tmp_path / "marked").write_bytes(b"\xef\xbb\xbf-jar app.jar")
    same("@marked").expect(1, "main class")


def test_argument_files_can_be_disabled(same, tmp_path):
    (tmp_path / "main").write_text("Probe")
    same("--disable-@files", "-cp", "app.jar", "@main").expect(1)


def test_an_argument_file_may_be_a_pipe(jlaunch):
    result = jlaunch(under=["bash", "-c", 'exec "$0" @<(echo -Dpiped=1 -jar app.jar)'])
    result.ok("piped=[1]")


@pytest.mark.jdks(8)
def test_java_8_has_no_argument_files_and_no_launcher_variable(same, tmp_path):
    (tmp_path / "args").write_text("-jar app.jar")
    same("@args").expect(1, "main class @args")
    assert "\nx=" not in same("-jar", "app.jar", env={"JDK_JAVA_OPTIONS": "-Dx=1"}).ok().stdout


@pytest.mark.parametrize(
    ("value", "shows"),
    [
        ("", "Picked up JDK_JAVA_OPTIONS"),
        ("""-Da="b c" '-Dd=e"f' -Dg=h\\i""", "g=[h\\i]"),
        ("-cp classes", "java.class.path=[classes]"),
        ("@options", "from.file=[1]"),
        ("--add-opens java.base/java.lang=ALL-UNNAMED", "option=[--add-opens=java.base/java.lang=ALL-UNNAMED]"),
    ],
)
def test_jdk_java_options(same, tmp_path, value, shows):
    (tmp_path / "options").write_text("-Dfrom.file=1")
    same("Probe", "vm", env={"JDK_JAVA_OPTIONS": value, "CLASSPATH": "app.jar"}).ok(shows)


@pytest.mark.parametrize("value", ["-jar app.jar", "Probe", '-Da="open', "-version", "@main"])
def test_jdk_java_options_that_java_rejects(same, tmp_path, value):
    (tmp_path / "main").write_text("Probe")
    same("-cp", "app.jar", "Probe", env={"JDK_JAVA_OPTIONS": value}).expect(1, "JDK_JAVA_OPTIONS")


@pytest.mark.jdks
def test_the_order_of_sources(same, jdk):
    variables = {
        "JAVA_TOOL_OPTIONS": "-Da=tool -Db=tool -Dc=tool '-Dd=tool'",
        "JDK_JAVA_OPTIONS": "-Db=jdk -Dc=jdk -Dd=jdk",
        "_JAVA_OPTIONS": "-Dd=last",
        "JAVA_OPTS": "-Da=ignored",
    }
    second = "b=[jdk]" if jdk.release > 8 else "b=[tool]"
    same("-Dc=line", "-Dd=line", "-jar", "app.jar", "vm", env=variables).ok("a=[tool]", second, "c=[line]", "d=[last]")


@pytest.mark.jdks
def test_which_variables_beat_the_class_path(same, tmp_path):
    marked_jar(tmp_path / "a.jar")
    other = "-Djava.class.path=app.jar:a.jar"
    same("-cp", "app.jar", "Find", env={"JAVA_TOOL_OPTIONS": other}).ok("found:.")
    same("-cp", "app.jar", "Find", env={"_JAVA_OPTIONS": other}).ok("found: a.")


def test_an_options_file_counts_where_it_stands(same, tmp_path):
    (tmp_path / "options").write_text("-Da=file '-Db=from file' -Djava.class.path=classes")
    words = ["-Da=before", "-cp", "app.jar", "-XX:VMOptionsFile=options", "-Db=after", "Probe"]
    same(*words).ok("a=[file]", "b=[after]", "java.class.path=[classes]")
    same("-XX:VMOptionsFile=options", "-cp", "app.jar", "Probe").ok("java.class.path=[app.jar]")
    same("-jar", "app.jar", env={"JAVA_TOOL_OPTIONS": "-XX:VMOptionsFile=options"}).ok("b=[from file]")
    same("-XX:VMOptionsFile=absent", "-jar", "app.jar").expect(1, "absent")


@pytest.mark.jdks
def test_a_flags_file(same, tmp_path):
    (tmp_path / "flags").write_text("+UseSerialGC\n")
    (tmp_path / ".hotspotrc").write_text("+Mistyped\n")
    same("-XX:Flags=flags", "-jar", "app.jar", "vm").ok("option=[+UseSerialGC]")
    same("-jar", "app.jar").ok(".hotspotrc")
