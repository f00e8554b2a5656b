"""jlaunch as the entry point of real images, under the limits and mounts of a pod."""

import json
import os

import pytest

from harness.cache import Unavailable
from harness.containers import LOCKED_DOWN, application_jar, facts, open_store
from harness.jars import files_of, write_files, write_jar
from harness.probe import agent_jar, marked_jar
from harness.process import free_port, http_get, run


def mounted(source, target, mode="ro"):
    for path in [source, *source.rglob("*")]:
        path.chmod(0o777)
    return [*LOCKED_DOWN, f"--volume={source}:{target}:{mode}"]


def config_map(folder, files):
    """Lays files out as the kubelet does: in a dated folder, behind the link ..data, with a link for each top name."""
    write_files(folder / "..2027_01_02_03_04_05.678", files)
    (folder / "..data").symlink_to("..2027_01_02_03_04_05.678")
    for top in {name.split("/")[0] for name in files}:
        (folder / top).symlink_to(f"..data/{top}")
    return folder


def test_a_scratch_image_serves_a_request_locked_down_and_stops_cleanly(store, image):
    port = free_port()
    with store.start(image, port, options=[*LOCKED_DOWN, "--network=host"]) as container:
        container.wait_for_output("serving")
        answer = facts(http_get(port))
        store.podman("stop", "--time=100", container.name).ok()
        result = container.wait().expect(143)
    assert (answer["pid"], answer["uid"], answer["writable"]) == ("1", "65532", "false")
    assert (result.lines, result.stderr) == (["serving", "hook ran"], "")


def test_jcmd_and_sigquit_reach_the_jvm_as_pid_1(store, image):
    with store.start(image, 8080) as container:
        container.wait_for_output("serving")
        store.podman("exec", container.name, "jcmd", 1, "VM.command_line").ok("java_command: Server 8080")
        store.podman("kill", "--signal=QUIT", container.name).ok()
        container.wait_for_output("at Server.main")


def test_the_jvm_sees_the_containers_limits(store, image):
    seen = facts(store.run(image, options=[*LOCKED_DOWN, "--cpus=0.5", "--memory=64m", "--pids-limit=32"]).ok().stdout)
    assert seen["cpus"] == "1" and int(seen["heap"]) <= 32


def test_one_image_in_two_stores_has_two_class_paths_under_java_and_one_under_jlaunch(store, jdk, tmp_path):
    application_jar(tmp_path / "libs/app.jar")
    names = sorted(["app.jar", *(marked_jar(tmp_path / f"libs/{name}.jar").name for name in "bcdefgh")])
    image = store.build_on_runtime(jdk, "COPY libs /libs", tmp_path)
    store.podman("save", "--quiet", "--output", tmp_path / "image.tar", image).ok()

    def class_paths(program):
        runs = (each.run(image, program, "-cp", "/libs/*", "Server").ok() for each in (store, in_memory))
        return {facts(each.stdout)["path"] for each in runs}

    if len({run(["stat", "-fc%T", folder]).stdout for folder in (store.folder, "/dev/shm")}) == 1:
        raise Unavailable("/tmp and /dev/shm are the same kind of file system here, so they list files alike")
    with open_store("/dev/shm") as in_memory:
        in_memory.podman("load", "--quiet", "--input", tmp_path / "image.tar").ok()
        assert len(class_paths("java")) == 2
        assert class_paths("jlaunch") == {":".join(f"/libs/{name}" for name in names)}


def test_a_jar_replaced_in_a_later_layer_stops_the_container_and_kubernetes_is_told(store, image, tmp_path):
    write_jar(tmp_path / "app.jar", application_jar(tmp_path / "app.jar"), {"patched.txt": ""})
    patched = store.build(f"FROM {image}\nCOPY app.jar /app/libs/", tmp_path)
    log = write_files(tmp_path, {"log": ""}) / "log"
    with_log = mounted(log, "/dev/termination-log", "rw")

    store.run(image, options=with_log).ok()
    store.run(patched, options=with_log, env={"JLAUNCH_MODE": "warn"}).ok("pid=1")
    assert log.read_text() == ""
    refusal = store.run(patched, options=with_log).refused("changed", "libs/app.jar").stderr
    assert log.read_text() == refusal

    as_json = store.run(patched, options=with_log, env={"JLAUNCH_LOG": "json"}).refused().stderr
    assert json.loads(as_json)["kind"] == "changed" and log.read_text() == refusal
    # A refusal that comes before the JVM starts; and a log that cannot be written, which changes nothing.
    assert store.run(image, options=with_log, env={"JAVA_HOME": "/none"}).refused("/none").stderr == log.read_text()
    assert store.run(patched, options=mounted(log, "/dev/termination-log")).refused().stderr == refusal


def test_a_long_refusal_is_cut_to_what_kubernetes_keeps(store, image, tmp_path):
    log = write_files(tmp_path, {"log": ""}) / "log"
    agents = " ".join(f"-javaagent:/unlocked-{'é' * 40}-{number}.jar" for number in range(60))
    result = store.run(image, options=mounted(log, "/dev/termination-log", "rw"), env={"JLAUNCH_OPTS": agents})
    kept, _, notice = log.read_text().rstrip().rpartition("\n")
    assert 3000 < os.path.getsize(log) <= 4096 and result.refused().stderr.startswith(kept) and "the rest" in notice


def test_configuration_mounted_as_a_volume_or_as_a_single_file(store, image, tmp_path):
    volume = config_map(tmp_path / "volume", {"setting.txt": "volume", "more/other.yaml": ""})
    store.run(image, options=mounted(volume, "/app/conf")).ok("setting=volume")
    single = write_files(tmp_path, {"single": "single"}) / "single"
    store.run(image, options=mounted(single, "/app/conf/setting.txt")).ok("setting=single")


@pytest.mark.parametrize("name", ["Server.class", "META-INF/services/java.sql.Driver"])
def test_code_in_a_mounted_volume_is_refused(store, image, tmp_path, name):
    code = files_of(application_jar(tmp_path / "app.jar"))["Server.class"]
    store.run(image, options=mounted(config_map(tmp_path / "volume", {name: code}), "/app/conf")).refused("conf")


def test_a_volume_serves_a_folder_of_which_only_some_files_are_mutable(store, image, tmp_path):
    settings = 'classpath = ["conf", "libs/*"]\nmain = "Server"\nmutable = ["conf/*.txt"]'
    write_files(tmp_path, {"jlaunch.toml": settings, "fixed.xml": "built"})
    steps = f'FROM {image}\nCOPY jlaunch.toml /app/\nCOPY fixed.xml /app/conf/\nRUN ["jlaunch", "--lock"]'
    narrow = store.build(steps, tmp_path)
    same = config_map(tmp_path / "same", {"setting.txt": "volume", "fixed.xml": "built"})
    store.run(narrow, options=mounted(same, "/app/conf")).ok("setting=volume")
    other = config_map(tmp_path / "other", {"setting.txt": "volume", "fixed.xml": "other"})
    store.run(narrow, options=mounted(other, "/app/conf")).refused("conf")


def test_an_injected_agent_runs_only_where_it_is_allowed(store, image, tmp_path):
    volume = config_map(tmp_path / "volume", {"agent.jar": agent_jar(tmp_path / "agent.jar").read_bytes()})

    def inject(folder, **variables):
        injected = {"JAVA_TOOL_OPTIONS": f"-javaagent:{folder}/agent.jar", **variables}
        return store.run(image, options=mounted(volume, folder), env=injected)

    inject("/agents").ok("agent ran", "pid=1")
    inject("/otel").refused("/otel/agent.jar", "JLAUNCH_ALLOW_AGENTS")
    inject("/otel", JLAUNCH_ALLOW_AGENTS="/otel/*.jar").ok("agent ran", "pid=1")
