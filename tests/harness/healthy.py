"""Applications that run, on which a checker must report no error."""

import functools

from harness import apps
from harness.cache import cached, digest
from harness.jars import link_jars
from harness.javac import compile_fixture
from harness.maven import resolve_each

_GRPC = [f"io.grpc:grpc-{part}:1.75.0" for part in ("netty", "protobuf", "stub", "services")]
_FROM_MAVEN = {
    "kafka": ["org.apache.kafka:kafka_2.13:3.9.1"],
    "dropwizard": ["io.dropwizard:dropwizard-core:4.0.16"],
    "grpc-server": _GRPC,
}


@functools.cache
def _libs():
    paths = dict(zip(_FROM_MAVEN, resolve_each(*_FROM_MAVEN.values()), strict=True))
    return {
        name: cached(f"libs/{name}", lambda folder, jars=jars: link_jars(folder, *jars), recipe=digest(jars))
        for name, jars in paths.items()
    }


def _server(fixture, expected):
    libs = _libs()[fixture]
    classes = compile_fixture(fixture, against=sorted(libs.glob("*.jar")), release=17)
    return apps.Application("demo.Server", expected, apps.jar_of(classes), libs)


def kafka():
    """The broker. It is only asked for its version, since it needs storage and a quorum to serve."""
    return apps.Application("kafka.Kafka", "3.9.1", libs=_libs()["kafka"], arguments=("--version",))


def dropwizard():
    return _server("dropwizard", "Dropwizard has started")


def grpc_server():
    return _server("grpc-server", "SERVING")


HEALTHY = {
    "spark": apps.spark,
    "groovy": apps.groovy,
    "kotlin": apps.kotlin,
    "boot-web": apps.boot_web,
    "boot-jpa": apps.boot_jpa,
    "kafka": kafka,
    "dropwizard": dropwizard,
    "grpc-server": grpc_server,
}
