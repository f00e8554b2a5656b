"""The three ways to start an application: `java`, `java` with its best archive, and a trained jlaunch."""

import shlex
import sys
from dataclasses import dataclass

from bench.measure import Command
from harness.cache import cached, digest
from harness.launcher import BINARY, Launcher
from harness.process import free_port, http_get

PLAIN, BY_HAND, TRAINED = "java", "java with its archive", "jlaunch, trained"
TRAINING_TIMEOUT = 1800


@dataclass(frozen=True)
class Starters:
    """Archives are kept in the cache. Delete startup/ there to train anew."""

    name: str
    app: object
    jdk: object
    agent: tuple = ()  # options that are absent in training and present at launch, the first being -javaagent:

    def _cached(self, label, make):
        recipe = digest(self.app, self.agent, self.jdk, self.jdk.java.stat().st_mtime)
        return cached(f"startup/{digest(self.name)}-{self.jdk.release}-{label}", make, recipe)

    def _run_once(self, folder, options):
        port = free_port()
        java = Launcher(self.jdk.java, self.jdk, folder)
        with java.start(*options, *self.app.launch, *self.app.arguments_for(port)) as process:
            if self.app.is_server:
                process.wait_for_port(port)
                http_get(port)
                process.popen.terminate()
            process.wait(TRAINING_TIMEOUT)

    def archive_by_hand(self):
        """The option that uses it."""
        aot = self.jdk.release >= 25
        make, use = ("AOTCacheOutput", "AOTCache") if aot else ("ArchiveClassesAtExit", "SharedArchiveFile")
        modules = ["--add-modules=java.instrument"] if aot and self.agent else []

        def build(folder):
            self._run_once(folder, [*modules, f"-XX:{make}=app.jsa"])
            if not (folder / "app.jsa").exists():  # JDK 17 crashes on the lambdas of some applications
                self._run_once(folder, ["-XX:DumpLoadedClassList=classes"])
                listed = (folder / "classes").read_text().splitlines(keepends=True)
                (folder / "classes").write_text("".join(line for line in listed if "@lambda-proxy" not in line))
                dump = ["-Xshare:dump", "-XX:SharedClassListFile=classes", "-XX:SharedArchiveFile=app.jsa"]
                Launcher(self.jdk.java, self.jdk, folder)(*dump, "-cp", self.app.class_path).ok()

        archive = self._cached("java", build) / "app.jsa"
        assert archive.exists(), f"java made no archive for {self.name}"
        return f"-XX:{use}={archive}"

    def _train(self, folder):
        jlaunch = Launcher(BINARY, self.jdk, folder)
        if self.agent:
            (folder / "jlaunch.toml").write_text(f'allow_agents = [{{path = "{self.agent[0].split(":", 1)[1]}"}}]')
        jlaunch("--lock", *self.app.launch).ok()
        port = free_port()
        client = f"import http.client as h; c = h.HTTPConnection('127.0.0.1', {port})"
        client += "; c.request('GET', '/'); c.getresponse()"
        until = ["--until-port", port, "--until-command", shlex.join([sys.executable, "-c", client])]
        words = [*(until if self.app.is_server else []), "--", *self.app.arguments_for(port)]
        print(f"{self.name}, JDK {self.jdk.release}:", jlaunch("--train", *words, timeout=TRAINING_TIMEOUT).ok().stdout)

    def lock(self):
        """Trained with the default settings, so the start-up phase is on only if training measured a gain."""
        return self._cached("jlaunch", self._train) / "jlaunch.lock"

    def commands(self, by_hand=True):
        def command(*words):
            port = free_port() if self.app.is_server else None
            argv = [*words, *self.app.arguments_for(port)]
            return Command(argv, env=self.jdk.environment(), expect=self.app.expected, port=port)

        java = [self.jdk.java, *self.agent]
        commands = {PLAIN: command(*java, *self.app.launch)}
        if by_hand:
            commands[BY_HAND] = command(*java, self.archive_by_hand(), *self.app.launch)
        commands[TRAINED] = command(BINARY, "--lockfile", self.lock(), *self.agent, "--")
        return commands
