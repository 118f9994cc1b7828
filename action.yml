name: rehome
description: Annotates the C++ methods that a change puts in the wrong class.
inputs:
  wheel:
    description: The URL or path of a rehome-cpp wheel.
    required: true
  since:
    description: >-
      The commit to compare with. A pull request is checked out as a merge whose first parent is
      the base branch. The event's base.sha can be older, and then blames other people's commits.
    default: HEAD^1
  args:
    description: More options for `rehome check`, such as `--strict -p out`, split at spaces.
    default: ""
  working-directory:
    description: The project's root.
    default: .
runs:
  using: composite
  steps:
    - name: Install rehome
      shell: bash
      env:
        WHEEL: ${{ inputs.wheel }}
      run: |
        folder=$(mktemp -d -p "$RUNNER_TEMP")
        python3 -m venv "$folder/venv"
        "$folder/venv/bin/pip" install --quiet --only-binary :all: "$WHEEL"
        # Later steps get rehome, but keep their own python3.
        ln -s venv/bin/rehome "$folder"
        echo "$folder" >>"$GITHUB_PATH"
    - name: Check the change
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        SINCE: ${{ inputs.since }}
        OPTIONS: ${{ inputs.args }}
      run: |
        if ! git rev-parse --verify --quiet "$SINCE^{commit}" >/dev/null; then
          echo "::error::git cannot find $SINCE. Give actions/checkout a larger fetch-depth, or 0."
          exit 2
        fi
        read -ra args <<<"${OPTIONS//$'\n'/ }"
        check() { rehome check --since "$SINCE" "${args[@]}" "$@"; }
        # Findings under --strict give status 1, and must still be annotated.
        check --format markdown >>"$GITHUB_STEP_SUMMARY" || (($? == 1))
        check --format github
