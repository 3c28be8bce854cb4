permissions: {}

env:
  # Where covlens comes from: a git URL, with #REVISION or without.
  # The repository variable COVLENS_SOURCE goes before this.
  COVLENS_DEFAULT_SOURCE: <<source>>
  COVLENS_PROJECT: <<project>>
  # Makes covlens pass over fuzzing, and over tests that start the tests again.
  COVLENS_SKIP_NESTED_AND_FUZZING: "1"

defaults:
  run:
    shell: bash
