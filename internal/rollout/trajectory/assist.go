package trajectory

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
)

// From names the moment at which a fork starts.
type From struct {
	EpisodeID string `json:"episode_id" minLength:"1" maxLength:"256"`
	Step      int    `json:"step" minimum:"0" doc:"How many of its steps are replayed: the turn of the observation to start from."`
}

// ParseFrom reads what String writes.
func ParseFrom(text string) (*From, error) {
	colon := strings.LastIndexByte(text, ':')
	step, err := strconv.Atoi(text[colon+1:])
	if colon < 1 || err != nil {
		return nil, fmt.Errorf("%.200q is not EPISODE:STEP, such as 20270101-074114007-vwbyiy26vttg:3", text)
	}
	return &From{EpisodeID: text[:colon], Step: step}, nil
}

func (f From) String() string { return fmt.Sprintf("%s:%d", f.EpisodeID, f.Step) }

// Find reads the episode with an id under out, or else the one in a folder of that name.
// It is for names that the user of this process gave, and never a remote caller.
func Find(out, name string) (*Episode, error) {
	if inOut := filepath.Join(out, name); IsID(name) && (exists(inOut) || !exists(name)) {
		name = inOut
	}
	if !exists(filepath.Join(name, MetadataFile)) {
		return nil, fmt.Errorf("there is no episode in %s", name)
	}
	return Read(name)
}

// Under returns Find for one folder.
func Under(out string) func(name string) (*Episode, error) {
	return func(name string) (*Episode, error) { return Find(out, name) }
}

// Assistance is why an episode's reward is not the agent's alone, and so is in no success rate.
type Assistance string

// An episode that had several has the first.
const (
	Forked     Assistance = "fork"
	Curriculum Assistance = "steps_left"
	Hinted     Assistance = "hint"
)

// Assistances lists every assistance.
func Assistances() []Assistance { return []Assistance{Forked, Curriculum, Hinted} }

// Assistance is "" for an episode that the agent played alone, from the start.
func (m Metadata) Assistance() Assistance {
	switch {
	case m.From != nil:
		return Forked
	case m.StepsLeft > 0:
		return Curriculum
	case m.Hinted:
		return Hinted
	default:
		return ""
	}
}
