name: Tabia
description: Run an eval's gates, keep its ledger between runs, and say on the pull request whether it may be merged.
branding: {icon: check-square, color: green}

inputs:
  eval:
    description: The eval's file, such as `study/eval.yaml`. Install what its `capture` command needs in an earlier step.
    required: true
  flags:
    description: More flags for `tabia run`, separated by spaces, such as `--budget 1`.
    default: ""
  out:
    description: The report folder. By default `reports/<the eval's stem>`.
    default: ""
  name:
    description: Tells apart jobs that run the same eval, as in a matrix. Each name has its own ledger and comment.
    default: ""
  comment:
    description: Whether to comment on the pull request, which needs the permission `pull-requests` set to `write`.
    default: "true"

outputs:
  folder:
    description: Where the report is.
    value: ${{ steps.paths.outputs.folder }}

runs:
  using: composite
  steps:
    - name: Install Tabia, unless the job has
      shell: bash
      run: python -P -c 'import tabia' 2>/dev/null || python -m pip install --quiet "$GITHUB_ACTION_PATH"

    - name: Find the ledger
      id: paths
      shell: bash
      env:
        EVAL: ${{ inputs.eval }}
        OUT: ${{ inputs.out }}
        NAME: ${{ inputs.name }}
      run: python -P -m tabia.cli.github paths

    - name: Restore the ledger
      uses: actions/cache/restore@v6
      with:
        path: |
          ${{ steps.paths.outputs.ledger }}
          ${{ steps.paths.outputs.history }}
        key: ${{ steps.paths.outputs.key }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: ${{ steps.paths.outputs.key }}-

    - name: Run the gates
      id: gates
      shell: bash
      env:
        EVAL: ${{ inputs.eval }}
        OUT: ${{ inputs.out }}
        FLAGS: ${{ inputs.flags }}
      # A cancelled job signals only this shell. With exec, Tabia gets the signal and keeps the replies in flight.
      run: |
        read -ra flags <<<"${FLAGS//$'\n'/ }"
        exec python -P -m tabia run "$EVAL" "${flags[@]}" ${OUT:+--out "$OUT"}

    - name: Save the ledger
      # The samples of a gate that failed or was cancelled were paid for too.
      if: always() && steps.gates.outcome != 'skipped'
      uses: actions/cache/save@v6
      with:
        path: |
          ${{ steps.paths.outputs.ledger }}
          ${{ steps.paths.outputs.history }}
        key: ${{ steps.paths.outputs.key }}-${{ github.run_id }}-${{ github.run_attempt }}

    - name: Upload the page
      id: page
      if: "!cancelled() && steps.gates.outcome != 'skipped'"
      uses: actions/upload-artifact@v7
      with:
        name: ${{ steps.paths.outputs.key }}-${{ github.run_attempt }}
        path: |
          ${{ steps.paths.outputs.folder }}/report.html
          ${{ steps.paths.outputs.folder }}/report.json
          ${{ steps.paths.outputs.folder }}/junit.xml
          ${{ steps.paths.outputs.folder }}/samples.csv
        if-no-files-found: ignore

    - name: Comment on the pull request
      if: "!cancelled() && inputs.comment == 'true' && github.event.pull_request.number"
      shell: bash
      env:
        EVAL: ${{ inputs.eval }}
        OUT: ${{ inputs.out }}
        NAME: ${{ inputs.name }}
        FOLDER: ${{ steps.paths.outputs.folder }}
        PAGE_URL: ${{ steps.page.outputs.artifact-url }}
        GITHUB_TOKEN: ${{ github.token }}
      run: python -P -m tabia.cli.github comment
