version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - errorlint
    - forbidigo
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^imgui\.(Text|TextColored|TextDisabled|TextWrapped|LabelText|BulletText|SetTooltip|SetItemTooltip|LogText|DebugLog|TreeNodeStrStr|TreeNodeExStrStr|TreeNodePtr|TreeNodeExPtr|InternalTextAligned)$
          msg: it takes a printf format, so a % in the text reads stray memory; use imgui.TextUnformatted
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: exported
          arguments: [disable-stuttering-check]
        - name: package-comments
        - name: context-as-argument
        - name: error-naming
        - name: error-return
        - name: indent-error-flow
        - name: receiver-naming

formatters:
  enable:
    - gofmt
    - goimports

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
