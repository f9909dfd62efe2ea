package phone

import (
	"fmt"
	"slices"

	"github.com/cartproof/cartproof/internal/sim/sysui"
)

// Grant gives an app a permission that its manifest asks for, until its data is cleared.
func (p *Phone) Grant(name, permission string) error {
	inst, err := p.find(name)
	if err != nil {
		return err
	}
	if !slices.Contains(inst.pkg.Permissions, permission) {
		return fmt.Errorf("Package %s has not requested permission %s", name, permission) //nolint:staticcheck // Android's words
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	inst.granted = append(inst.granted, permission)
	return nil
}

func (pr *process) requestPermission(permission string, answered func(granted bool)) {
	p, name := pr.phone, pr.inst.pkg.Package
	tell := func(granted bool) { pr.post(func() error { answered(granted); return nil }) }
	p.mu.Lock()
	defer p.mu.Unlock()
	if slices.Contains(pr.inst.granted, permission) {
		tell(true)
		return
	}
	asker := sysui.PermissionPackage(p.API())
	p.dialog = &dialog{
		about: name, owner: asker, title: asker + "/.GrantPermissionsActivity",
		ui: sysui.PermissionDialog(p.Screen(), asker, pr.inst.pkg.Label, permission, func(granted bool) {
			tell(granted && p.Grant(name, permission) == nil)
			p.CloseDialogs()
		}),
	}
}
