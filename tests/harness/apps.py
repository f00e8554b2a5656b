"""Real applications, for tests and benchmarks. Their files are in the cache: use install() before changing any."""

import functools
from dataclasses import dataclass, replace
from pathlib import Path

from harness.cache import FIXTURES, cached, digest
from harness.conda import conda_prefix
from harness.jars import files_of, link_jars, write_jar
from harness.javac import compile_fixture
from harness.launcher import class_path
from harness.maven import resolve_each

SPRING_BOOT = "3.5.6"


@dataclass(frozen=True)
class Application:
    main: str
    expected: str  # in its standard output or, for a server, in its answer to GET /
    own_jar: Path | None = None
    libs: Path | None = None  # the folder behind its wildcard
    jvm_options: tuple = ()
    arguments: tuple = ()
    is_server: bool = False

    @property
    def jars(self):
        return sorted(self.libs.glob("*.jar"))

    @property
    def class_path(self):
        return class_path(*filter(None, [self.own_jar, self.libs and self.libs / "*"]))

    @property
    def launch(self):
        """The words after `java` or `jlaunch --lock`, up to the main class."""
        return [*self.jvm_options, "-cp", self.class_path, self.main]

    def arguments_for(self, port=None):
        return [*self.arguments, *([f"--server.port={port}"] if self.is_server else [])]

    def install(self, folder):
        """The same application as FOLDER/app.jar and FOLDER/libs/, made of links."""
        if self.libs:
            link_jars(folder / "libs", *self.jars)
        own_jar = self.own_jar and link_jars(folder, self.own_jar)[0]
        return replace(self, own_jar=own_jar, libs=self.libs and folder / "libs")


def jar_of(classes):
    name = f"jars/{digest(files_of(classes))}"
    return cached(name, lambda folder: write_jar(folder / "app.jar", classes, manifest={})) / "app.jar"


def conda_apps():
    """The prefix with Spark (pyspark/, bin/spark-submit), Groovy and Kotlin (libexec/)."""
    return conda_prefix("apps", "pyspark=4.1.2", "groovy=5_0_4", "kotlin=2.3.20")


@functools.cache
def hello():
    return Application("Hello", "hello", jar_of(compile_fixture("hello")))


@functools.cache
def spark():
    """A local job that sums a range, on Spark's 286 jars. It writes into its working directory."""
    libs = conda_apps() / "pyspark" / "jars"
    needed = [jar for pattern in ("spark-*.jar", "scala-*.jar") for jar in sorted(libs.glob(pattern))]
    job = jar_of(compile_fixture("spark-job", against=needed, release=17))
    opened = ("java.lang", "java.lang.invoke", "java.nio", "java.util", "sun.nio.ch")
    options = tuple(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in opened)
    return Application("SparkJob", "sum=499500", job, libs, options)


@functools.cache
def groovy():
    """A one-line script that prints JSON, on Groovy's 73 jars."""
    script = FIXTURES / "groovy-script" / "json.groovy"
    libs = conda_apps() / "libexec" / "groovy" / "lib"
    return Application("groovy.ui.GroovyMain", '{"sum":6}', libs=libs, arguments=(str(script),))


@functools.cache
def kotlin():
    """The compiler, whose manifest brings the other jars. It prints nothing, and writes out/HelloKt.class."""
    compiler = conda_apps() / "libexec" / "kotlin" / "lib" / "kotlin-compiler.jar"
    source = FIXTURES / "kotlin-source" / "Hello.kt"
    return Application("org.jetbrains.kotlin.cli.jvm.K2JVMCompiler", "", compiler, arguments=(str(source), "-d", "out"))


@functools.cache
def spring_boot_jars():
    """The class paths of boot_web() and boot_jpa() in Maven's order, by fixture name."""
    web = ["org.springframework.boot:spring-boot-starter-web"]
    jpa = [*web, "org.springframework.boot:spring-boot-starter-data-jpa", "com.h2database:h2"]
    paths = resolve_each(web, jpa, bom=f"org.springframework.boot:spring-boot-dependencies:{SPRING_BOOT}")
    return dict(zip(("boot-web", "boot-jpa"), paths, strict=True))


def _spring_boot(fixture, expected):
    jars = spring_boot_jars()[fixture]
    libs = cached(f"libs/{fixture}", lambda folder: link_jars(folder, *jars), recipe=digest(jars))
    own_jar = jar_of(compile_fixture(fixture, against=jars, release=17, options=["-parameters"]))
    arguments = ("--server.address=127.0.0.1",)
    return Application("demo.Application", expected, own_jar, libs, arguments=arguments, is_server=True)


@functools.cache
def boot_web():
    return _spring_boot("boot-web", "hello from Spring Boot")


@functools.cache
def boot_jpa():
    """Spring Boot with web, JPA and an H2 database in memory; each request saves a row."""
    return _spring_boot("boot-jpa", "visits=")
