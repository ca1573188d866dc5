package setup

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// hookCommand is the same for every client and event, and must never change: Codex asks each user to
// trust it again if it does. Without Cairn it only takes the event off the client's hands.
const hookCommand = "command -v cairn >/dev/null 2>&1 && cairn hook || cat >/dev/null"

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

type handler struct {
	Type    string    `json:"type,omitempty"`
	Matcher string    `json:"matcher,omitempty"`
	Command string    `json:"command,omitempty"`
	Timeout int       `json:"timeout,omitempty"`
	Hooks   []handler `json:"hooks,omitempty"`
}

// hookFile is a client's way of listing hooks.
type hookFile struct {
	file    string
	handler handler
	// nested puts each handler into a group with its matcher.
	nested bool
	// versioned files carry "version": 1.
	versioned bool
	// events are names, each with a matcher after "=" if it has one.
	events string
}

func (h hookFile) part() part {
	p := jsonPart(h.file, h.add, h.remove)
	p.hooks = true
	return p
}

func (h hookFile) add(s *settings) error {
	if _, version := member(&s.root, "version"); h.versioned && version == nil {
		s.push(&s.root, 0, "version", 1)
	}
	for event := range strings.FieldsSeq(h.events) {
		name, matcher, _ := strings.Cut(event, "=")
		list, err := s.reach([]string{"hooks", name}, "[]")
		if err != nil {
			return err
		}
		plain := list.Clone()
		if plain.Minimize(); strings.Contains(plain.String(), "cairn hook") {
			continue
		}
		entry := h.handler
		entry.Command = hookCommand
		if h.nested {
			entry = handler{Matcher: matcher, Hooks: []handler{entry}}
		}
		s.push(list, 2, "", entry)
	}
	return nil
}

func (h hookFile) remove(s *settings) (removed bool) {
	for event := range strings.FieldsSeq(h.events) {
		name, _, _ := strings.Cut(event, "=")
		removed = prune(&s.root, []string{"hooks", name}, dropHandlers) || removed
	}
	if i, _ := member(&s.root, "version"); h.versioned && i >= 0 && len(entriesOf(&s.root).first) == 1 {
		drop(&s.root, i)
	}
	return removed
}

// dropHandlers takes Cairn's handlers out of a list, and out of the groups in it.
func dropHandlers(list *hujson.Value) (removed bool) {
	for i, entry := range slices.Backward(entriesOf(list).last) {
		_, command := member(entry, "command")
		ours := command != nil && means(command, hookCommand)
		if _, inner := member(entry, "hooks"); inner != nil && dropHandlers(inner) {
			ours = bare(inner)
			removed = true
		}
		if ours {
			drop(list, i)
			removed = true
		}
	}
	return removed
}
