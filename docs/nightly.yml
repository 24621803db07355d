name: Optimize prompts

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: write
  pull-requests: write

concurrency: gepa

jobs:
  optimize:
    runs-on: ubuntu-latest
    timeout-minutes: 180
    env:
      TASK: triage
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      # gepa is among the project's devDependencies.
      - run: npm ci

      # Without --row-text none, the new prompt and so the pull request may hold rows as examples.
      - name: Optimize
        id: optimize
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        run: |
          npx --no-install gepa optimize --task "$TASK" --max-cost 5 --max-minutes 120 --row-text none \
            --report "$RUNNER_TEMP/report.md" --json > "$RUNNER_TEMP/result.json"
          cat "$RUNNER_TEMP/report.md" >> "$GITHUB_STEP_SUMMARY"
          echo "verdict=$(jq -r .verdict.status "$RUNNER_TEMP/result.json")" >> "$GITHUB_OUTPUT"

      # Also after a failure, since a try that was begun counts.
      - name: Keep the split and the count of verdicts
        if: always()
        run: |
          git config user.name gepa
          git config user.email gepa@example.invalid
          git add .gepa/splits
          if ! git diff --cached --quiet; then
            git commit -m "Record a try on the sealed rows"
            git pull --rebase --autostash
            git push
          fi

      # It starts from the commit that was tested, and holds nothing that the run's commands wrote.
      - name: Open a pull request
        if: steps.optimize.outputs.verdict == 'confirmed' || steps.optimize.outputs.verdict == 'no-worse'
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          git switch --force -C "gepa/$TASK" "$GITHUB_SHA"
          npx --no-install gepa apply "$(jq -r .runDir "$RUNNER_TEMP/result.json")"
          git diff --quiet && exit 0
          git commit --all -m "Improve the prompt of $TASK"
          git push --force origin HEAD
          gh pr create --title "A better prompt for $TASK" --body-file "$RUNNER_TEMP/report.md" ||
            gh pr edit "gepa/$TASK" --body-file "$RUNNER_TEMP/report.md"
