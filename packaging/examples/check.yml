# A GitHub Actions workflow: checks the class path of a Maven project, and shows the findings in code scanning.
# It expects the jlaunch binary beside the pom.xml, as the Containerfile does.
name: Class path
on: [push, pull_request]
permissions:
  contents: read
  security-events: write
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "21"
      - run: ./jlaunch --lock --maven . --stage target/app
      - id: check
        run: ./jlaunch --check --lockfile target/app/jlaunch.lock --format sarif > jlaunch.sarif
      # A check that finds errors fails its step, and that is when the findings are wanted.
      - if: ${{ !cancelled() && steps.check.outcome != 'skipped' }}
        uses: github/codeql-action/upload-sarif@v3
        with:
          sarif_file: jlaunch.sarif
