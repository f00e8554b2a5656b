"""Real jars and real applications."""

import re
from pathlib import Path

import pytest

from harness import apps
from harness.jars import copy_jars, tamper, write_jar
from harness.javac import compile_fixture
from harness.launcher import class_path
from harness.locks import locked_paths
from harness.maven import maven_jars
from harness.probe import main_class, probe_jar
from harness.process import free_port, http_get

# These runs are short, and the optimising compiler would double their CPU time.
QUICK = "-XX:TieredStopAtLevel=1"


@pytest.mark.jdks(8, 17, 25)
def test_grpc_1_28_beside_a_fat_jar_that_holds_1_22(java, jlaunch, tmp_path):
    old, *current = maven_jars(
        "io.grpc:grpc-stub:1.22.0",
        "io.grpc:grpc-stub:1.28.0",
        "io.grpc:grpc-api:1.28.0",
        "io.grpc:grpc-context:1.28.0",
        "com.google.guava:guava:28.1-android",
        "com.google.guava:failureaccess:1.0.1",
    )
    fat = write_jar(tmp_path / "libs/analytics-all.jar", old, main_class("", name="Analytics"))
    copy_jars(tmp_path / "libs", *current)
    app = write_jar(tmp_path / "app.jar", compile_fixture("grpc-stub", against=current))
    java("-cp", class_path(app, fat, *current), "Main").expect(1, "NoSuchFieldError", "STUB_TYPE_OPTION")

    words = ["-cp", "app.jar:libs/*", "Main"]
    names = ["NoSuchFieldError", "STUB_TYPE_OPTION", "analytics-all.jar", "grpc-stub-1.28.0.jar", "jlaunch --lock"]
    jlaunch(*words).refused(*names)
    jlaunch("--check", *words).expect(1, *names)
    jlaunch("--lock", *words).ok("grpc-stub-1.28.0.jar")
    assert jlaunch().ok().output == "stub made\n"
    jlaunch("--check").ok()


def test_spark_with_no_lock(jlaunch):
    spark = apps.spark()
    assert len(spark.jars) == 286
    assert jlaunch(QUICK, *spark.launch).ok().lines == [spark.expected]


def test_spark_with_a_lock(jlaunch, tmp_path):
    spark = apps.spark().install(tmp_path)
    jlaunch("--lock", *spark.launch).ok()
    assert {f"libs/{jar.name}" for jar in spark.jars} <= set(locked_paths(tmp_path))
    result = jlaunch(QUICK).ok(spark.expected)
    assert "jlaunch:" not in result.stderr
    tamper(spark.jars[-1], b"META-INF", b"META-ING")
    jlaunch().refused(spark.jars[-1].name)


def test_sparks_jars_renamed_so_that_the_wrong_hive_jar_wins(java, jlaunch, tmp_path):
    spark = apps.spark().install(tmp_path)
    (common,), (storage,) = (list(spark.libs.glob(f"hive-{name}-*.jar")) for name in ("common", "storage-api"))
    body = "System.out.println(new org.apache.hadoop.hive.common.ValidCompactorTxnList(new long[] {3}, 5).getClass());"
    write_jar(tmp_path / "txn.jar", main_class(body, against=[common]))
    words = ["-cp", "txn.jar:libs/*", "Main"]
    jlaunch(*words).ok("ValidCompactorTxnList")

    renamed = storage.rename(storage.with_name(f"a-{storage.name}"))
    java("-cp", class_path("txn.jar", *spark.jars), "Main").expect(1, "NoSuchMethodError")
    jlaunch(*words).refused("NoSuchMethodError", renamed.name, common.name)
    jlaunch("--lock", *words).ok()
    order = locked_paths(tmp_path)
    assert order.index(f"libs/{common.name}") < order.index(f"libs/{renamed.name}")
    assert jlaunch().ok("ValidCompactorTxnList").stderr == ""


@pytest.mark.jdks(17, full=[11, 21, 25])
def test_groovy(jlaunch):
    groovy = apps.groovy()
    jlaunch(QUICK, *groovy.launch, *groovy.arguments).ok(groovy.expected)
    jlaunch("--lock", *groovy.launch).ok()
    assert jlaunch(QUICK, "--", *groovy.arguments).ok(groovy.expected).stderr == ""


def test_the_kotlin_compiler_whose_manifest_names_its_jars(jlaunch, tmp_path):
    kotlin = apps.kotlin()
    jlaunch("--lock", *kotlin.launch, *kotlin.arguments).ok()
    assert any(path.endswith("kotlin-stdlib.jar") for path in locked_paths(tmp_path))
    jlaunch(QUICK).ok()
    assert (tmp_path / "out/HelloKt.class").exists()


@pytest.mark.parametrize("locked", [False, True], ids=["no-lock", "lock"])
@pytest.mark.parametrize("application", [apps.boot_web, apps.boot_jpa])
def test_spring_boot_answers_a_request_and_stops(jlaunch, tmp_path, application, locked):
    boot = application().install(tmp_path)
    if locked:
        jlaunch("--lock", *boot.launch).ok()
    port = free_port()
    with jlaunch.start(QUICK, *(["--"] if locked else boot.launch), *boot.arguments_for(port)) as server:
        server.wait_for_port(port)
        assert boot.expected in http_get(port)
        server.stop().expect(143, "Graceful shutdown complete")


def test_the_memory_that_checks_used_is_given_back_before_main(java, jlaunch, tmp_path):
    probe_jar(tmp_path / "app.jar")

    def resident_mb(launcher):
        with launcher.start("-cp", class_path("app.jar", apps.spark().libs / "*"), "Act", "wait") as process:
            process.wait_for_output("waiting")
            return int(re.search(r"RssAnon:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) / 1024

    assert resident_mb(jlaunch) < resident_mb(java) + 5
