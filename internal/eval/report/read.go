// Package report sums up stored episodes, and compares two runs task by task. Its
// memory grows with the number of distinct tasks, and not with that of episodes.
package report

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cartproof/cartproof/internal/eval"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// FormatVersion rises when a field of the JSON changes its meaning or goes away.
const FormatVersion = 1

// Report sums up one folder.
type Report struct {
	FormatVersion int    `json:"format_version"`
	Dir           string `json:"dir"`
	// Groups are never averaged with each other. They are in the order of their first episodes.
	Groups []*Group `json:"groups"`
	// Running counts the episodes that have not ended, which are in no figure.
	Running int `json:"running,omitempty"`
	// ByHand counts the episodes that a person played, and that were left out.
	ByHand int `json:"by_hand,omitempty"`
	// Assisted counts the episodes with a prefix or a hint. They have groups of their own, with no success rate.
	Assisted int `json:"assisted,omitempty"`
	// Unreadable counts the episodes that are in no figure, and FirstUnreadable says why for one.
	Unreadable      int    `json:"unreadable"`
	FirstUnreadable string `json:"first_unreadable,omitempty"`
}

// Identity is what the episodes of a group have in common.
type Identity struct {
	Agent       string        `json:"agent"`
	Settings    eval.Settings `json:"settings"`
	Mode        action.Mode   `json:"mode"`
	CoordSpace  string        `json:"coord_space"`
	EnvID       string        `json:"env_id"`
	Split       string        `json:"split"`
	Fingerprint string        `json:"env_fingerprint"`
	Versions    eval.Settings `json:"versions"`
}

// Group holds the episodes of one agent on one split under one fingerprint.
type Group struct {
	// ID is the same for one identity in every folder.
	ID string `json:"id"`
	Identity
	// Assistance is set if the episodes had a prefix or a hint.
	Assistance trajectory.Assistance `json:"assistance,omitempty"`
	Overall    Row                   `json:"overall"`
	Kinds      []Row                 `json:"kinds"`
	// Parts break the judged episodes down by level, hazard and each axis of the interface.
	Parts []Part `json:"parts,omitempty"`
	// Cautions name signs of a mix that no label tells apart.
	Cautions []string `json:"cautions,omitempty"`

	owner  string
	labels labelMix
	tasks  map[taskKey]*taskCount
	kinds  map[string]*Row
	wins   map[partKey]wins
}

type taskKey struct {
	id     string
	digest uint64
}

func (k taskKey) compare(other taskKey) int {
	return cmp.Or(strings.Compare(k.id, other.id), cmp.Compare(k.digest, other.digest))
}

type taskCount struct {
	winCount
	kind     string
	maxTurns int
	score    float64
}

// Options say what a report takes, and how it divides that.
type Options struct {
	// ByHand takes episodes that a person played, as a group of their own.
	ByHand bool
	// By names further labels whose values divide the groups.
	By []string
}

// Read sums up the episodes under dir.
func Read(ctx context.Context, dir string, options Options) (*Report, error) {
	r := &Report{FormatVersion: FormatVersion, Dir: dir}
	byID := map[string]*Group{}
	err := trajectory.Walk(ctx, dir, func(_ string, meta trajectory.Metadata, unreadable error) error {
		switch {
		case unreadable != nil:
			r.Unreadable++
			r.FirstUnreadable = cmp.Or(r.FirstUnreadable, unreadable.Error())
		case meta.Running():
			r.Running++
		case eval.PlayedByHand(meta) && !options.ByHand:
			r.ByHand++
		default:
			r.groupOf(options.identify(meta), meta, byID).add(meta)
			if meta.Assistance() != "" {
				r.Assisted++
			}
		}
		return nil
	})
	switch {
	case err != nil:
		return nil, fmt.Errorf("%w; name the --out folder of a run", err)
	case len(r.Groups) == 0 && r.Running > 0:
		return nil, fmt.Errorf("no episode in %s has ended yet; still running: %d", dir, r.Running)
	case len(r.Groups) == 0 && r.ByHand > 0:
		return nil, fmt.Errorf("every episode in %s was played by hand; --by-hand takes them", dir)
	case len(r.Groups) == 0:
		return nil, cmp.Or(r.Incomplete(), fmt.Errorf("%s holds no episodes; name the --out folder of a run", dir))
	}
	r.placeUnstarted()
	for _, group := range r.Groups {
		group.finish()
	}
	r.breakDown()
	return r, nil
}

// Incomplete returns an error if some episodes could not be read.
func (r *Report) Incomplete() error {
	if r.Unreadable == 0 {
		return nil
	}
	return fmt.Errorf("episodes in %s that cannot be read, and are in no figure: %d; repair or move them; the first: %s", r.Dir, r.Unreadable, r.FirstUnreadable)
}

func (o Options) identify(meta trajectory.Metadata) Identity {
	identity := Identity{
		Agent: cmp.Or(meta.Agent, meta.Labels["agent"], meta.Labels["model"], "unnamed"), Settings: eval.With(meta.Labels, eval.AgentPrefix), Mode: meta.Mode, EnvID: meta.EnvID, Split: meta.Split,
	}
	if meta.Marks {
		identity.Settings["marks"] = "true"
	}
	if eval.PlayedByHand(meta) {
		identity.Agent = "by-hand"
	}
	// A run has these among its labels too, but a server's episodes do not.
	if !meta.Dialect.IsDefault() {
		identity.Settings["dialect"] = meta.Dialect.Name()
	}
	if meta.UI != "" {
		identity.Settings["ui"] = meta.UI
	}
	if meta.AskedLevel > 0 {
		identity.Settings["level"] = strconv.Itoa(meta.AskedLevel)
	}
	if meta.Hazards != "" {
		identity.Settings["hazards"] = meta.Hazards
	}
	if meta.History != nil {
		identity.Settings["history"] = strconv.Itoa(*meta.History)
	}
	if meta.SystemPromptDigest != "" {
		identity.Settings["system-prompt"] = meta.SystemPromptDigest
	}
	// A run names its one task or parent. A server's episodes may each have their own, and share a group.
	if meta.InlineTask {
		identity.Settings["task"] = cmp.Or(identity.Settings["task"], "inline")
	}
	if meta.From != nil {
		identity.Settings["from"] = cmp.Or(identity.Settings["from"], "other episodes")
	}
	if meta.StepsLeft > 0 {
		identity.Settings["steps-left"] = strconv.Itoa(meta.StepsLeft)
	}
	if meta.Hinted {
		identity.Settings["hinted"] = "true"
	}
	for _, label := range o.By {
		if value := meta.Labels[label]; value != "" {
			identity.Settings[strings.TrimPrefix(label, eval.AgentPrefix)] = value
		}
	}
	// A reset that failed may not have got as far as these.
	if meta.Fault == nil || meta.StartStateHash != "" {
		identity.CoordSpace, identity.Fingerprint, identity.Versions = meta.CoordSpace, meta.EnvFingerprint, meta.Versions
	}
	return identity
}

func (r *Report) groupOf(identity Identity, meta trajectory.Metadata, byID map[string]*Group) *Group {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", identity))
	id := fmt.Sprintf("%x", sum[:4])
	if byID[id] == nil {
		byID[id] = &Group{ID: id, Identity: identity, Assistance: meta.Assistance(), owner: meta.Owner, tasks: map[taskKey]*taskCount{}, kinds: map[string]*Row{}, wins: map[partKey]wins{}}
		r.Groups = append(r.Groups, byID[id])
	}
	return byID[id]
}

// placeUnstarted counts episodes whose reset failed in their agent's group, if only one fits.
func (r *Report) placeUnstarted() {
	unstarted := func(g *Group) bool { return g.Fingerprint == "" && len(g.tasks) == 0 }
	all := slices.Clone(r.Groups)
	r.Groups = slices.DeleteFunc(r.Groups, func(stray *Group) bool {
		if !unstarted(stray) {
			return false
		}
		homes := slices.DeleteFunc(slices.Clone(all), func(g *Group) bool {
			return unstarted(g) || g.Agent != stray.Agent || g.Mode != stray.Mode || g.EnvID != stray.EnvID ||
				!maps.Equal(g.Settings, stray.Settings) || (stray.Split != "" && stray.Split != g.Split)
		})
		if len(homes) != 1 {
			return false
		}
		for kind, row := range stray.kinds {
			homes[0].row(kind).absorb(row)
		}
		return true
	})
}

func (g *Group) row(kind string) *Row {
	if g.kinds[kind] == nil {
		g.kinds[kind] = newRow(kind)
	}
	return g.kinds[kind]
}

func (g *Group) add(meta trajectory.Metadata) {
	row := g.row(cmp.Or(meta.Kind(), "other"))
	row.add(meta)
	g.caution(g.Assistance != "", "These episodes had a prefix or a hint, so they are counted here, and have no success rate.")
	if meta.Fault != nil || g.Assistance != "" {
		return
	}
	key := taskKey{meta.ID, eval.TaskDigest(meta.TaskSummary)}
	if g.tasks[key] == nil {
		g.tasks[key] = &taskCount{kind: row.Kind, maxTurns: meta.MaxTurns}
	}
	task := g.tasks[key]
	g.caution(meta.Owner != g.owner, "These episodes have several owners. If those are different agents, give each the label \"agent\".")
	g.caution(meta.MaxTurns != task.maxTurns, "Some tasks were played with more than one max_turns, and are averaged over them.")
	g.addToParts(key, meta)
	g.labels.add(meta.Labels)
	task.judged++
	task.score += *meta.Score
	if *meta.TerminalReward > 0 {
		task.successes++
	}
}

func (g *Group) caution(holds bool, words string) {
	if holds && !slices.Contains(g.Cautions, words) {
		g.Cautions = append(g.Cautions, words)
	}
}

// sortedTasks fixes the order of sums, so that one folder always gives the same digits.
func (g *Group) sortedTasks() []taskKey {
	return slices.SortedFunc(maps.Keys(g.tasks), taskKey.compare)
}

func (g *Group) finish() {
	g.Cautions = append(g.Cautions, g.labels.cautions()...)
	g.Overall = *newRow("all")
	for _, key := range g.sortedTasks() {
		g.kinds[g.tasks[key].kind].addTask(g.tasks[key])
		g.Overall.addTask(g.tasks[key])
	}
	for _, kind := range slices.Sorted(maps.Keys(g.kinds)) {
		g.Overall.absorb(g.kinds[kind])
		g.kinds[kind].finish()
		g.Kinds = append(g.Kinds, *g.kinds[kind])
	}
	g.Overall.finish()
}

// Keep drops every group but the one whose id or agent is name.
func (r *Report) Keep(name string) error {
	kept := slices.DeleteFunc(slices.Clone(r.Groups), func(g *Group) bool {
		return g.ID != name && g.Agent != name && g.Agent != "model:"+name
	})
	if len(kept) == 0 {
		return fmt.Errorf("%s has no group %q; it has %s", r.Dir, name, r.groupNames())
	}
	r.Groups = kept
	return nil
}

func (r *Report) groupNames() string {
	var names []string
	for _, g := range r.Groups {
		names = append(names, fmt.Sprintf("%s (%s, %s)", g.ID, g.Agent, strings.Join(g.Details(), ", ")))
	}
	return strings.Join(names, ", ")
}

// Differs says what sets a group apart from the first.
func (r *Report) Differs(g *Group) string {
	return strings.Join(r.Groups[0].parts().Differences(g.parts()), ", ")
}

func (i Identity) parts() eval.Settings {
	parts := eval.Settings{"agent": i.Agent, "mode": string(i.Mode), "coord_space": i.CoordSpace, "env_id": i.EnvID, "split": i.Split}
	maps.Copy(parts, i.Settings)
	for name, version := range i.Versions {
		parts["version of "+name] = version
	}
	return parts
}

// Details describes an identity, but for its agent.
func (i Identity) Details() []string {
	details := []string{"split " + cmp.Or(i.Split, "none"), "mode " + string(i.Mode)}
	if i.CoordSpace != "pixels" && i.CoordSpace != "" {
		details = append(details, "coordinates "+i.CoordSpace)
	}
	for _, name := range slices.Sorted(maps.Keys(i.Settings)) {
		details = append(details, name+" "+i.Settings[name])
	}
	return append(details, "fingerprint "+cmp.Or(i.Fingerprint, "none"))
}
