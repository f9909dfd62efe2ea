package trajectory

import (
	"bytes"
	"encoding/json"

	fastjson "github.com/segmentio/encoding/json"

	"github.com/cartproof/cartproof/hybrid"
)

// Detail says how much of a full record is decoded, which is most of what reading costs.
// A compact record always gives all that it has.
type Detail int

// The details.
const (
	Everything Detail = iota
	// ToJudge leaves out the observations. Tables that are alike share their rows.
	ToJudge
	// ToPrompt leaves out the witnesses and the verifiers' rows.
	ToPrompt
)

// maxDepth is how deep encoding/json lets values nest.
const maxDepth = 10_000

// unmarshal is json.Unmarshal in a third of the time. The quick parser has no limit on
// nesting, and its messages quote the data, so it is left only what is shallow and sound.
func unmarshal(data []byte, value any) error {
	if bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) <= maxDepth && fastjson.Unmarshal(data, value) == nil {
		return nil
	}
	return json.Unmarshal(data, value)
}

// skipped takes any JSON value, and keeps nothing.
type skipped struct{}

func (*skipped) UnmarshalJSON([]byte) error { return nil }

// stepDecoder decodes the steps of one episode.
type stepDecoder struct {
	detail Detail
	// tables are by their text. Both witnesses have the same, and few steps change them.
	tables map[string]hybrid.Tables
}

func (d stepDecoder) decode(line []byte, step *Step) error {
	switch d.detail {
	case ToPrompt:
		return unmarshal(line, &struct {
			*Step
			Witnesses skipped `json:"witnesses"`
		}{Step: step})
	case ToJudge:
		return d.decodeToJudge(line, step)
	default:
		return unmarshal(line, step)
	}
}

func (d stepDecoder) decodeToJudge(line []byte, step *Step) error {
	type account struct {
		hybrid.Account
		Text json.RawMessage `json:"tables"`
	}
	stored := struct {
		*Step
		Observation skipped `json:"observation"`
		Witnesses   *struct {
			hybrid.Witnesses
			Backend account `json:"backend"`
			Device  account `json:"device"`
		} `json:"witnesses"`
	}{Step: step}
	if err := unmarshal(line, &stored); err != nil || stored.Witnesses == nil {
		return err
	}
	w := stored.Witnesses
	for _, side := range []*account{&w.Backend, &w.Device} {
		if side.Tables = d.tables[string(side.Text)]; side.Tables != nil || side.Text == nil {
			continue
		}
		if err := unmarshal(side.Text, &side.Tables); err != nil {
			return err
		}
		d.tables[string(side.Text)] = side.Tables
	}
	w.Witnesses.Backend, w.Witnesses.Device = w.Backend.Account, w.Device.Account
	step.Witnesses = &w.Witnesses
	return nil
}
