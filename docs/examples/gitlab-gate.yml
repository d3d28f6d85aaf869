# For .gitlab-ci.yml: fails a merge request that slows a kernel.
gate:
  image: mambaorg/micromamba
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
  before_script:
    - micromamba create -y -f environment.yml
  script:
    - micromamba run -n ridgebench
      scripts/gate "$CI_MERGE_REQUEST_DIFF_BASE_SHA" quick --junit gate.xml
  artifacts:
    when: always
    reports:
      junit: gate.xml
