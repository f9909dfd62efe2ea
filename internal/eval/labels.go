// Package eval plays an agent on a list of tasks as one run, which can be resumed.
package eval

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A run keeps its settings in each episode's labels, so a folder needs no index,
// and episodes can be moved.
const (
	// AgentPrefix marks a setting that makes an agent another agent.
	AgentPrefix = "agent."
	// TasksPrefix marks a setting that chooses the tasks.
	TasksPrefix = "tasks."
	// HistoryLabel is how many earlier screens a model's prompts had.
	HistoryLabel = AgentPrefix + "history"

	runLabel = "run"
	// slotLabel is the episode's place in the run's list of tasks, from 0.
	slotLabel = "slot"
)

// Settings name what a run or a fingerprint is made of. An empty value is as none.
type Settings map[string]string

// With returns the labels that begin with a prefix, without it.
func With(labels map[string]string, prefix string) Settings {
	settings := Settings{}
	for name, value := range labels {
		if name, found := strings.CutPrefix(name, prefix); found {
			settings[name] = value
		}
	}
	return settings
}

// Differences names each setting that is not the same in other, with both values.
func (s Settings) Differences(other Settings) []string {
	all := Settings{}
	maps.Copy(all, s)
	maps.Copy(all, other)
	var found []string
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if s[name] != other[name] {
			found = append(found, fmt.Sprintf("%s (%s, then %s)", name, cmp.Or(s[name], "none"), cmp.Or(other[name], "none")))
		}
	}
	return found
}
