name: Compare prompts

on: pull_request

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: gepa-compare-${{ github.event.number }}
  cancel-in-progress: true

jobs:
  compare:
    # A pull request from a fork gets no secrets.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      # This is the merge commit, whose first parent is the base branch.
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      # gepa is among the project's devDependencies.
      - run: npm ci

      - name: Compare each prompt that changed
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        run: |
          npx --no-install gepa changed --against HEAD^1 > "$RUNNER_TEMP/tasks"
          status=0
          while IFS= read -r task; do
            npx --no-install gepa compare --task "$task" --against HEAD^1 --max-cost 2 \
              --fail-if-worse --format markdown < /dev/null >> "$RUNNER_TEMP/report.md" || status=$?
            echo >> "$RUNNER_TEMP/report.md"
          done < "$RUNNER_TEMP/tasks"
          exit "$status"

      - name: Post the result
        if: ${{ !cancelled() }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.number }}
        run: |
          grep -qs . "$RUNNER_TEMP/report.md" || exit 0
          cat "$RUNNER_TEMP/report.md" >> "$GITHUB_STEP_SUMMARY"
          gh pr comment "$NUMBER" --body-file "$RUNNER_TEMP/report.md"
