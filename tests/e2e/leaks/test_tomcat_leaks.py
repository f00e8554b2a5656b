"""Real Tomcat, redeploying a WAR."""

import json
import os
import time
import urllib.error

import pytest

from harness.cache import cached
from harness.jars import files_of, write_files, write_jar
from harness.javac import compile_fixture
from harness.launcher import class_path
from harness.maven import maven_jars
from harness.process import free_port, http_get, run

SERVER_XML = """<Server port="-1">
  <Listener className="org.apache.catalina.core.JreMemoryLeakPreventionListener"/>
  <Listener className="org.apache.catalina.core.ThreadLocalLeakPreventionListener"/>
  <Service name="Catalina">
    <Connector address="127.0.0.1" port="{port}"/>
    <Engine name="Catalina" defaultHost="localhost" backgroundProcessorDelay="1">
      <Host name="localhost" appBase="webapps" unpackWARs="false"/>
    </Engine>
  </Service>
</Server>"""
# Tomcat's own start script gives these, so that it can clear what it knows how to.
OPENED = ["java.base/java.lang", "java.base/java.io", "java.base/java.util", "java.base/java.util.concurrent"]


def tomcat_home():
    (archive,) = maven_jars("org.apache.tomcat:tomcat:9.0.98::tar.gz")
    return cached("tomcat", lambda folder: run(["tar", "-xf", archive, "--strip-components=1", "-C", folder]).ok())


def start_tomcat(jlaunch, base, port):
    home = tomcat_home()
    settings = {f"conf/{name}": (home / "conf" / name).read_text() for name in ("web.xml", "catalina.properties")}
    write_files(base, settings, {"conf/server.xml": SERVER_XML.format(port=port)})
    opens = [f"--add-opens={each}=ALL-UNNAMED" for each in [*OPENED, "java.rmi/sun.rmi.transport"]]
    return jlaunch.start(
        *[
            "--leaks=report.json",
            "--format=json",
            "-XX:TieredStopAtLevel=1",
            *(opens if jlaunch.jdk.release > 8 else []),
        ],
        *[f"-Dcatalina.home={home}", f"-Dcatalina.base={base}"],
        *["-cp", class_path(home / "bin/bootstrap.jar", home / "bin/tomcat-juli.jar")],
        *["org.apache.catalina.startup.Bootstrap", "start"],
    )


def deploy(base, name, age, *extra):
    classes = files_of(compile_fixture("leak-war", against=[tomcat_home() / "lib/servlet-api.jar"]))
    war = write_jar(base / "new.war", {f"WEB-INF/classes/{each}": data for each, data in classes.items()}, *extra)
    # Tomcat leaves a WAR alone that has only just been written.
    os.utime(war, (time.time() - age, time.time() - age))
    (base / "webapps").mkdir(exist_ok=True)
    war.rename(base / "webapps" / f"{name}.war")


def wait_for_new_deployment(tomcat, port, old):
    def answer():
        try:
            return (text := http_get(port, "/shop/")) != old and text
        except urllib.error.HTTPError:
            return None

    return tomcat.wait_until(answer)


@pytest.mark.jdks(8, 17, 25)
@pytest.mark.parametrize("tidy", [False, True], ids=["leaking", "clean"])
def test_redeploying_a_war(jlaunch, tmp_path, tidy):
    extra = {"tidy": ""} if tidy else {}
    port = free_port()
    deploy(tmp_path, "shop", 100, extra)
    deploy(tmp_path, "twin", 100, extra)  # the same classes, live beside it
    with start_tomcat(jlaunch, tmp_path, port) as tomcat:
        tomcat.wait_for_port(port)
        deployment = wait_for_new_deployment(tomcat, port, None)
        for age in (80, 60):
            deploy(tmp_path, "shop", age, extra)
            deployment = wait_for_new_deployment(tomcat, port, deployment)
        tomcat.stop()
    report = json.loads((tmp_path / "report.json").read_text())
    states = {
        row["state"]: row["count"]
        for row in report["sections"]["loaders"]["rows"]
        if "WebappClassLoader" in row["loader"]
    }
    if tidy:
        assert (report["findings"], states) == ([], {"live": 2})
    else:
        (finding,) = report["findings"]
        assert (finding["kind"], states) == ("leak-mbean", {"live": 2, "stopped": 2})
        assert "com.sun.jmx.mbeanserver.NamedObject.object (the holder)" in finding["reached"]
        assert "an instance of shop.Shop$Stock" in finding["reached"]
