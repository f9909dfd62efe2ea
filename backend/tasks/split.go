package tasks

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/catalog"
)

// The splits.
const (
	TrainPool = api.TrainPool
	Eval      = api.Eval
	Test      = "test"
	EvalOOD   = "eval-ood"
	// FileSplit holds the tasks of Options.File.
	FileSplit = api.FileSplit
)

// split is a numbered set of tasks of each kind.
type split struct {
	name, catalog string
	size          int
	// A subject belongs to the split if its share, from 0 to 9, is in [from, to).
	from, to uint64
	// seed is empty for a held-out split until its file is read. That file must
	// have this digest, so that an id cannot give two tasks.
	seed, digest string
}

func trainPool() split { return split{name: TrainPool, size: 10_000, from: 2, to: 10, seed: TrainPool} }

func splits() []split {
	return []split{
		trainPool(),
		{name: Eval, size: 100, from: 0, to: 1, seed: Eval},
		{name: Test, size: 100, from: 1, to: 2, digest: "fc3f3396132ea1b5314d1f3aa1f05f17f034106ee45930cc2c16f065a9b339b6"},
		{name: EvalOOD, size: 100, from: 0, to: 10, catalog: catalog.OOD, digest: "1a37cb36dc8462affd262321e58819822b9b5c5f74a5c9b42795eb8b3539659d"},
	}
}

// owns reports whether a subject, a series or a query, belongs to this split and so to no other.
func (s split) owns(subject string) bool {
	share := catalog.Hash(0, subject) % 10
	return share >= s.from && share < s.to
}

func (s *split) readSeed(dir string) error {
	path := filepath.Join(dir, s.name+".seed")
	data, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("held-out seeds: %w; name the repository's fixtures/heldout", err)
	}
	s.seed = strings.TrimSpace(string(data))
	if fmt.Sprintf("%x", sha256.Sum256([]byte(s.seed))) != s.digest {
		return fmt.Errorf("%s is not this version's seed of %s; take it from the same checkout as the binary", path, s.name)
	}
	return nil
}

// slot is a task's split, kind and index, which make up its id.
type slot struct {
	split split
	kind  Kind
	index int
}

func (s slot) id() string {
	return fmt.Sprintf("%s-%s-%04d", strings.ToLower(string(s.kind)), s.split.name, s.index)
}

func parseID(id string, among []split) (slot, bool) {
	index, err := strconv.Atoi(id[strings.LastIndexByte(id, '-')+1:])
	kind := slices.IndexFunc(Kinds(), func(k Kind) bool { return strings.HasPrefix(id, strings.ToLower(string(k))) })
	if err != nil || kind < 0 {
		return slot{}, false
	}
	for _, s := range among {
		if found := (slot{s, Kinds()[kind], index}); index < s.size && found.id() == id {
			return found, true
		}
	}
	return slot{}, false
}
