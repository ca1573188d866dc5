# Imports point down only. CI runs: cairn check --all --rule layer,cycle
architecture:
  layers:
    - {name: programs, paths: [cmd, tools]}
    - {name: frontends, paths: [internal/frontend]}
    - {name: workflows, paths: [internal/workflow]}
    - {name: commands, paths: [internal/command]}
    - {name: project, paths: [internal/project]}
    - {name: analysis, paths: [internal/analysis]}
    - {name: index, paths: [internal/index]}
    - {name: source, paths: [internal/source]}
    - {name: base, paths: [internal/base]}
  forbidden:
    - from: internal/source/lang
      to: [internal/base/git, internal/base/safefile]
      imports: os
      reason: parsers touch no disk
    - from: internal/analysis/memory
      to: internal/index
      reason: the memory outlives the index
    - from: internal
      except: internal/index
      imports: [database/sql, modernc.org/sqlite]
      reason: only the index speaks SQL
    - from: internal
      except: internal/command/model
      imports: net/http
      reason: only "model add" uses the network
health:
  max_cyclomatic: 30
  max_cognitive: 30
