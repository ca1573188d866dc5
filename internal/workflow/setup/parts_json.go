package setup

import (
	"encoding/json"
	"strings"

	"github.com/tailscale/hujson"
)

// jsonPart makes a part of two edits of a settings file. A file that removal leaves bare goes.
func jsonPart(file string, add func(*settings) error, remove func(*settings) bool) part {
	return part{file: file,
		add: func(text string) (string, error) {
			s, err := parseSettings(text)
			if err == nil {
				err = add(s)
			}
			if err != nil {
				return "", err
			}
			return s.String(), nil
		},
		remove: func(text string) (string, error) {
			if !strings.Contains(text, "cairn") {
				return text, nil
			}
			s, err := parseSettings(text)
			if err != nil || !remove(s) {
				return text, err
			}
			if bare(&s.root) && strings.TrimSpace(string(s.root.AfterExtra)) == "" {
				return string(s.root.BeforeExtra), nil
			}
			return s.String(), nil
		},
	}
}

// serverPart lists Cairn among a client's MCP servers. An entry that the user has changed is theirs.
func serverPart(file, key, entry string) part {
	return jsonPart(file, func(s *settings) error {
		servers, err := s.reach([]string{key}, "{}")
		if err != nil {
			return err
		}
		if _, present := member(servers, "cairn"); present == nil {
			s.push(servers, 1, "cairn", json.RawMessage(entry))
		}
		return nil
	}, func(s *settings) bool {
		return prune(&s.root, []string{key}, func(servers *hujson.Value) bool {
			i, present := member(servers, "cairn")
			ours := present != nil && means(present, json.RawMessage(entry))
			if ours {
				drop(servers, i)
			}
			return ours
		})
	})
}
