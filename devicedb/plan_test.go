package devicedb_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/devicedb"
)

func TestAPlansOutputSparesTheRoundTripOnlyIfItIsWholeAndTheLatest(t *testing.T) {
	d := newDevice(t)
	a, source := startApp(t, d.path(), shape{size: smallDB}), d.source(t)
	for name, spoil := range map[string]func(*adb.Output){
		"":              func(*adb.Output) {},
		"cut":           func(out *adb.Output) { out.Stdout = out.Stdout[:len(out.Stdout)-1] },
		"another plan":  func(*adb.Output) { a.commit(1); source.Plan() },
		"a snapshot":    func(*adb.Output) { a.commit(1); a.requireSound(source) },
		"then a Forget": func(*adb.Output) { a.commit(1); source.Forget() },
	} {
		a.commit(1)
		plan := source.Plan()
		out, err := d.NewSession(plan.Under, plan.Setup...).Run(t.Context(), plan.Script)
		require.NoError(t, err)
		spoil(&out)
		snap, err := source.SnapshotFrom(t.Context(), plan, out)
		require.NoError(t, err)
		assert.Equal(t, name == "", snap.Stats.RoundTrips == 0, name)
		assert.Equal(t, snap.Seq, a.requireSound(source).Seq, name)
		require.NoError(t, snap.Close())
	}
}

func TestSourcesOfOneQuerierEachSeeTheirOwnDatabase(t *testing.T) {
	querier := devicedb.NewQuerier()
	defer querier.Close()
	var snaps []*devicedb.Snapshot
	// The schemas differ, but not their cookies.
	for _, columns := range []string{"a, b", "b, a"} {
		d := newDevice(t)
		startApp(t, d.path(), shape{size: smallDB}).exec("CREATE TABLE own (" + columns + "); INSERT INTO own VALUES (0, 1)")
		source := querier.NewSource(d, testPackage, "app.db")
		defer source.Close()
		snaps = append(snaps, take(t, source))
	}
	for turn := range 4 {
		assert.Equal(t, [][]any{{int64(turn % 2)}}, query(t, snaps[turn%2], "SELECT a FROM own"))
	}
}
