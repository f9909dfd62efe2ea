package main

import (
	"cmp"
	"fmt"
	"runtime/debug"

	"github.com/cartproof/cartproof/backend/ledger"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// version names the build, and the versions of the formats that it writes.
func version() string {
	release, commit := "(devel)", "unknown; 'go build -buildvcs=true' in a clone records it"
	if build, ok := debug.ReadBuildInfo(); ok {
		release = cmp.Or(build.Main.Version, release)
		for _, setting := range build.Settings {
			switch {
			case setting.Key == "vcs.revision":
				commit = setting.Value
			case setting.Key == "vcs.modified" && setting.Value == "true":
				commit += ", with changes"
			}
		}
	}
	return fmt.Sprintf("cartproof %s\ncommit %s\ntrajectory format %d\nledger format %d\n", release, commit, trajectory.FormatVersion, ledger.Format)
}
