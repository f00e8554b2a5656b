import pytest

from harness.containers import application_jar
from harness.jars import write_files
from harness.jdks import default_jdk
from harness.pages import code_blocks

LOCKED_APPLICATION = """
COPY libs /app/libs
COPY conf /app/conf
COPY jlaunch.toml /app/
WORKDIR /app
RUN ["jlaunch", "--lock"]
ENTRYPOINT ["jlaunch", "--lockfile", "/app/jlaunch.lock", "--"]
"""


@pytest.fixture(scope="session")
def image(store, tmp_path_factory):
    """Server, locked with the jlaunch.toml of docs/containers.md, in an image that starts FROM scratch."""
    context = tmp_path_factory.mktemp("image")
    application_jar(context / "libs/app.jar")
    [settings] = code_blocks("containers.md", "Mounted configuration")
    write_files(context, {"conf/setting.txt": "built", "jlaunch.toml": settings.replace("com.example.Main", "Server")})
    return store.build_on_runtime(default_jdk(), LOCKED_APPLICATION, context)
