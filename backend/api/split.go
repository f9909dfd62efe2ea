package api

import (
	"context"
	"errors"
)

// Splits whose names mean the same in every backend that has them.
const (
	TrainPool = "train-pool"
	Eval      = "eval"
	// FileSplit holds the tasks of a file that the backend was started with.
	FileSplit = "file"
)

// TrainingSplit returns the split to train on when none is named: the backend's file of
// tasks, or else its TrainPool. If it has neither, the result is "", its own default.
func TrainingSplit(ctx context.Context, backend TaskLister) (string, error) {
	for _, split := range []string{FileSplit, TrainPool} {
		list, err := backend.Tasks(ctx, Selection{Split: split})
		if refusal, ok := errors.AsType[*StatusError](err); ok && refusal.Refused() {
			continue
		}
		if err != nil || list.Total > 0 {
			return split, err
		}
	}
	return "", nil
}
