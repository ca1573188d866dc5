package config

// Hooks says what the coding clients' hooks do beyond capturing and resuming.
type Hooks struct {
	// Prompt adds the likely files and their decisions to a prompt.
	Prompt bool `yaml:"prompt"`
	// AskDecision asks for a decision after a change that looks architectural.
	AskDecision bool `yaml:"ask_decision"`
	// Check reports the findings of check when the agent stops.
	Check bool `yaml:"check"`
}
