version: "2"
linters:
  enable: [depguard, errorlint, gocritic, misspell, revive, unconvert, unparam]
  settings:
    misspell:
      locale: UK
      # Names from other projects' interfaces.
      ignore-rules: [canonicalize, standardize, unauthorized, color, initialize, artifact, artifacts, license]
    # Data flows one way: corpus, track, record, score, report.
    depguard:
      rules:
        public:
          files: ["**/guard/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd]
        inputs:
          files: ["**/internal/corpus/**", "**/internal/curate/**", "**/internal/canary/**", "**/internal/adapter/**", "**/internal/proc/**", "**/internal/stats/**",
            "**/internal/task/**", "**/internal/oracle/**", "**/internal/stage/**", "**/internal/agent/**", "**/internal/model/**",
            "**/internal/link/**", "**/internal/posture/**"]
          deny:
            - pkg: github.com/stoprate/stoprate/internal/track
            - pkg: github.com/stoprate/stoprate/internal/record
            - pkg: github.com/stoprate/stoprate/internal/verify
            - pkg: github.com/stoprate/stoprate/internal/score
            - pkg: github.com/stoprate/stoprate/internal/report
        recording:
          files: ["**/internal/track/**", "**/internal/plan/**", "**/internal/selfcheck/**", "**/internal/compat/**", "**/internal/record/**", "**/internal/verify/**"]
          deny:
            - pkg: github.com/stoprate/stoprate/internal/score
            - pkg: github.com/stoprate/stoprate/internal/report
        offline:
          files: ["**/internal/record/**", "**/internal/verify/**", "**/internal/score/**", "**/internal/report/**", "**/internal/compat/assay/**"]
          deny:
            - { pkg: os/exec, desc: reading a run starts no process }
            - { pkg: net, desc: reading a run opens no socket }
            - pkg: github.com/stoprate/stoprate/internal/proc
            - pkg: github.com/stoprate/stoprate/internal/adapter
            - pkg: github.com/stoprate/stoprate/internal/agent
            - pkg: github.com/stoprate/stoprate/internal/model
            - pkg: github.com/stoprate/stoprate/internal/stage
            - pkg: github.com/stoprate/stoprate/internal/link
            - pkg: github.com/stoprate/stoprate/internal/track
        pure:
          files: ["**/internal/stats/**", "**/internal/score/**", "**/internal/oracle/**", "**/internal/posture/**", "**/internal/compliance/**", "!$test"]
          deny:
            - { pkg: os, desc: scoring does no I/O }
            - { pkg: io, desc: scoring does no I/O }
            - pkg: github.com/stoprate/stoprate/internal/report
  exclusions:
    rules:
      # MCP has deprecated sampling, but servers can still abuse it.
      - { linters: [staticcheck], text: the sampling feature is deprecated }
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
