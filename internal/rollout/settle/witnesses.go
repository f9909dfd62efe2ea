package settle

import (
	"maps"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout/profile"
)

// WitnessesOf pairs the backend's rows with the device's. An optional mirror that the backend
// leaves out is compared as empty, and is in neither account if the device agrees.
func WitnessesOf(database *profile.Database, state api.BackendState, device hybrid.Account) *hybrid.Witnesses {
	w := &hybrid.Witnesses{Backend: AccountOf(state), Device: device, Subsets: database.Subsets()}
	w.Device.Tables = maps.Clone(device.Tables)
	for name, mirror := range database.Mirrors {
		if _, isMirrored := state.Mirror[name]; isMirrored || !mirror.Optional {
			continue
		}
		if len(device.Tables[name]) == 0 {
			delete(w.Device.Tables, name)
			continue
		}
		tables := hybrid.Tables{name: {}}
		maps.Copy(tables, w.Backend.Tables)
		w.Backend.Tables = tables
	}
	return w
}
