# Imports point down only. CI runs: cairn check --all --rule layer,cycle
architecture:
  layers:
    - {name: programs, paths: [cmd, tools]}
    - {name: command line, paths: [internal/cli]}
    - {name: agent doors, paths: [internal/mcp, internal/hook], independent: true}
    - {name: workflows, paths: [internal/cook, internal/setup], independent: true}
    - {name: operations, paths: [internal/app]}
    - {name: page, paths: [internal/report]}
    - {name: answers, paths: [internal/brief]}
    - {name: judgement, paths: [internal/rank, internal/health], independent: true}
    - {name: knowledge, paths: [internal/coverage, internal/memory, internal/graph, internal/layout], independent: true}
    - {name: index, paths: [internal/index]}
    - {name: readers, paths: [internal/lang, internal/scan, internal/stack, internal/history, internal/postings], independent: true}
    - {name: vocabulary, paths: [internal/words, internal/config, internal/runs], independent: true}
    - name: leaves
      paths: [internal/git, internal/safefile, internal/safeyaml, internal/secret, internal/tokens, internal/charset, internal/suggest, internal/pack, internal/process]
      independent: true
  forbidden:
    - from: internal/lang
      to: [internal/git, internal/safefile]
      imports: os
      reason: parsers touch no disk
    - from: internal/memory
      to: internal/index
      reason: the memory outlives the index
    - from: internal
      except: internal/index
      imports: [database/sql, modernc.org/sqlite]
      reason: only the index speaks SQL
    - from: internal
      imports: net/http
      reason: Cairn uses no network
health:
  max_cyclomatic: 30
  max_cognitive: 30
